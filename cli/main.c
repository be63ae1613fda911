#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/log.h"
#include "base/spelling.h"
#include "base/thread.h"
#include "cli/command.h"
#include "redact/masker.h"

enum { EXIT_USAGE = 2 };

extern const ag_command ag_serve_command, ag_config_command, ag_doctor_command, ag_clean_command, ag_get_command,
    ag_diagnose_command, ag_report_command, ag_tune_command, ag_compare_command, ag_fleet_command, ag_query_command,
    ag_export_command, ag_reindex_command, ag_savepoint_command, ag_store_command, ag_mcp_command;

/* --help shows them in this order. */
static const ag_command *const commands[] = {&ag_serve_command,
                                             &ag_config_command,
                                             &ag_doctor_command,
                                             &ag_get_command,
                                             &ag_diagnose_command,
                                             &ag_report_command,
                                             &ag_tune_command,
                                             &ag_compare_command,
                                             &ag_fleet_command,
                                             &ag_query_command,
                                             &ag_mcp_command,
                                             &ag_export_command,
                                             &ag_reindex_command,
                                             &ag_savepoint_command,
                                             &ag_store_command,
                                             &ag_clean_command,
                                             NULL};

static void print_overview(FILE *out)
{
    fprintf(out, "Usage: afterglow COMMAND [ARGUMENT]...\n\nA history server for Apache Spark.\n\nCommands:\n");
    for (const ag_command *const *command = commands; *command; command++) {
        ag_str summary = ag_str_first_line(ag_str_of((*command)->summary));
        fprintf(out, "  %-10s %.*s\n", (*command)->name, AG_FMT(summary));
    }
    fprintf(out,
            "\n`afterglow COMMAND --help` lists a command's options, and `afterglow --version` gives the version.\n");
}

static const ag_command *command_named(const char *name)
{
    for (const ag_command *const *command = commands; *command; command++)
        if (!strcmp((*command)->name, name))
            return *command;
    return NULL;
}

static bool refuse_command(const char *typed, ag_error *err)
{
    ag_suggestion guess = {ag_str_of(typed)};
    ag_suggestion_offer(&guess, AG_STR("--version"));
    for (const ag_command *const *command = commands; *command; command++)
        ag_suggestion_offer(&guess, ag_str_of((*command)->name));
    ag_arena arena = {0};
    ag_fail(err, AG_BAD_REQUEST, "unknown command \"%s\"%s", typed, ag_suggestion_hint(&guess, "", &arena));
    ag_arena_free(&arena);
    return false;
}

static void raise_limit(int resource, rlim_t wanted)
{
    struct rlimit limit;
    if (!getrlimit(resource, &limit) && limit.rlim_cur < wanted) {
        limit.rlim_cur = AG_MIN(wanted, limit.rlim_max);
        setrlimit(resource, &limit);
    }
}

/* By default, glibc hands the buffers of each log back to the kernel, and faulting them in again for the next doubles
 * the time of a first scan. */
static void keep_freed_buffers(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
}

/* glibc reserves 64 MiB of address space for each of up to eight heaps a core, whether or not they fill. */
static void limit_heaps(void)
{
#ifdef M_ARENA_MAX
    size_t heaps = ag_address_limit() / 8 / (64 << 20);
    if (heaps < 8 * (size_t)ag_core_count())
        mallopt(M_ARENA_MAX, (int)AG_MAX(heaps, 1));
#endif
}

static bool run(int argc, char **argv, ag_error *err)
{
    const ag_command *command = command_named(argv[0]);
    ag_str word = ag_str_of(argv[0]);
    if (command)
        return ag_command_run(command, argc, argv, err);
    if (ag_str_is(word, "help") && argc > 1 && command_named(argv[1]))
        return run(2, (char *[]){argv[1], "--help", NULL}, err);
    if (ag_str_is(word, "--version"))
        printf("afterglow %s\n", AG_VERSION);
    else if (ag_str_is(word, "--help") || ag_str_is(word, "-h") || ag_str_is(word, "help"))
        print_overview(stdout);
    else
        return refuse_command(argv[0], err);
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    raise_limit(RLIMIT_NOFILE, RLIM_INFINITY);               /* each connection and each open store holds some */
    raise_limit(RLIMIT_STACK, ag_stack_size(AG_DEEP_STACK)); /* this thread parses logs too */
    keep_freed_buffers();
    limit_heaps();
    ag_log_set_filter(ag_mask_message);
    ag_error err = {0};
    if (run(argc - 1, argv + 1, &err) && (!fflush(stdout) || ag_fail_errno(&err, "cannot write the output")))
        return ag_exit_status;

    if (ag_log_is_json()) {
        ag_log_message(AG_ERROR, "%s", err.message);
        return err.code == AG_BAD_REQUEST ? EXIT_USAGE : EXIT_FAILURE;
    }
    ag_buf message = {0}; /* it may quote a log */
    ag_arena arena = {0};
    ag_buf_add_printable(&message, ag_mask_message(ag_str_of(err.message), &arena));
    ag_arena_free(&arena);
    fprintf(stderr, "afterglow: %.*s\n", AG_FMT(ag_buf_str(&message)));
    ag_buf_free(&message);
    if (err.code != AG_BAD_REQUEST)
        return EXIT_FAILURE;
    bool is_known = command_named(argv[1]);
    fprintf(stderr, "Try `afterglow %s%s--help`.\n", is_known ? argv[1] : "", is_known ? " " : "");
    return EXIT_USAGE;
}
