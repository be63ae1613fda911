#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/buf.h"
#include "tools/command.h"

enum { EXIT_USAGE = 2 };

static const ag_command *const commands[] = {
    &ag_serve_command,
    &ag_get_command,
    &ag_reindex_command,
    &ag_store_command,
};

static void print_overview(FILE *out)
{
    fprintf(out, "Usage: afterglow COMMAND [ARGUMENT]...\n\nA history server for Apache Spark.\n\nCommands:\n");
    for (size_t i = 0; i < AG_COUNT(commands); i++) {
        ag_str summary = ag_str_first_line(ag_str_of(commands[i]->summary));
        fprintf(out, "  %-9s %.*s\n", commands[i]->name, AG_FMT(summary));
    }
    fprintf(out,
            "\n`afterglow COMMAND --help` lists a command's options, and `afterglow --version` gives the version.\n");
}

static const ag_command *command_named(const char *name)
{
    for (size_t i = 0; i < AG_COUNT(commands); i++)
        if (!strcmp(commands[i]->name, name))
            return commands[i];
    return NULL;
}

/* Each connection and each open store holds some. */
static void allow_more_descriptors(void)
{
    struct rlimit descriptors;
    if (!getrlimit(RLIMIT_NOFILE, &descriptors)) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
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

static bool run(int argc, char **argv, ag_error *err)
{
    const ag_command *command = command_named(argv[0]);
    ag_str word = ag_str_of(argv[0]);
    if (command)
        return ag_command_run(command, argc, argv, err);
    if (ag_str_is(word, "--version"))
        printf("afterglow %s\n", AG_VERSION);
    else if (ag_str_is(word, "--help") || ag_str_is(word, "-h") || ag_str_is(word, "help"))
        print_overview(stdout);
    else
        return ag_fail(err, AG_BAD_REQUEST, "unknown command \"%s\"", argv[0]);
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    allow_more_descriptors();
    keep_freed_buffers();
    ag_error err = {0};
    if (run(argc - 1, argv + 1, &err) && (!fflush(stdout) || ag_fail_errno(&err, "cannot write the output")))
        return EXIT_SUCCESS;

    ag_buf message = {0}; /* it may quote a log */
    ag_buf_add_printable(&message, ag_str_of(err.message));
    fprintf(stderr, "afterglow: %.*s\n", AG_FMT(ag_buf_str(&message)));
    ag_buf_free(&message);
    if (err.code != AG_BAD_REQUEST)
        return EXIT_FAILURE;
    bool is_known = command_named(argv[1]);
    fprintf(stderr, "Try `afterglow %s%s--help`.\n", is_known ? argv[1] : "", is_known ? " " : "");
    return EXIT_USAGE;
}
