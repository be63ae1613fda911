#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/thread.h"
#include "catalog/reindex/paths.h"
#include "catalog/reindex/reindex.h"
#include "cli/command.h"
#include "cli/options/spark_settings.h"
#include "cli/output.h"
#include "source/remote.h"

typedef struct {
    ag_catalog_options where;
    ag_reindex_options reindex;
    const char *paths_file;
    bool available_now, json, lists;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"force", AG_OPTION_FLAG, AT(reindex.force), NULL, NULL, "also rebuild the stores that are current"},
    {"app", AG_OPTION_TEXTS, AT(reindex.app_ids), "ID", NULL, "only this application; may repeat"},
    {"since", AG_OPTION_TIME, AT(reindex.since), "TIME", NULL, "only logs written since a date, or in the last 12h"},
    {"dry-run", AG_OPTION_FLAG, AT(where.dry_run), NULL, NULL, "say what would be built, and write nothing"},
    {"available-now", AG_OPTION_FLAG, AT(available_now), NULL, NULL,
     "take the logs that are there at the start, and stop (the default)"},
    {"follow", AG_OPTION_FLAG, AT(reindex.follow), NULL, NULL, "keep going as logs arrive"},
    {"max-files", AG_OPTION_NUMBER, AT(reindex.limit.max_files), "N", NULL, "logs in a batch"},
    {"max-bytes", AG_OPTION_SIZE, AT(reindex.limit.max_bytes), "SIZE", NULL, "bytes of logs in a batch"},
    {"max-events", AG_OPTION_NUMBER, AT(reindex.limit.max_events), "N", NULL, "events in a batch"},
    {"min-files", AG_OPTION_NUMBER, AT(reindex.limit.min_files), "N", NULL, "logs that a batch waits for"},
    {"max-delay", AG_OPTION_DURATION, AT(reindex.limit.max_delay), "DURATION", "15m",
     "the longest that a log waits for those"},
    {"publish-only", AG_OPTION_FLAG, AT(reindex.publishes_only), NULL, NULL,
     "fill the shared store, and neither fetch nor keep stores here"},
    {"list", AG_OPTION_FLAG, AT(lists), NULL, NULL, "only print the paths that may hold logs, without opening any"},
    {"logs-from", AG_OPTION_TEXT, AT(paths_file), "FILE", NULL,
     "take the logs at the paths that --list printed, in place of DIR; - is standard input"},
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print JSON lines also on a terminal"},
    {0},
};

static void print_log(void *context, const ag_reindexed_log *log, const ag_reindex_totals *totals)
{
    (void)context, (void)totals;
    ag_print_json_event("log", &ag_reindexed_log_type, log);
}

static void print_batch(void *context, const ag_reindex_batch *batch, const ag_reindex_totals *totals)
{
    (void)context, (void)totals;
    ag_print_json_event("batch", &ag_reindex_batch_type, batch);
}

static void erase_bar(void)
{
    fputs("\r\033[K", stdout);
}

static void draw_bar(const ag_reindex_totals *totals)
{
    static const char full[] = "########################################";
    int64_t width = sizeof full - 1, count = totals->done + totals->remaining;
    erase_bar();
    if (count)
        printf("[%-*.*s] %" PRId64 "/%" PRId64 " logs", (int)width, (int)(totals->done * width / count), full,
               totals->done, count);
    fflush(stdout);
}

static void show_log(void *context, const ag_reindexed_log *log, const ag_reindex_totals *totals)
{
    (void)context;
    ag_str subject = ag_str_or(log->path, log->app_id);
    erase_bar();
    if (log->result == AG_REINDEX_FAILED)
        ag_print_line("failed: %.*s: %.*s", AG_FMT(subject), AG_FMT(log->cause));
    else if (log->result == AG_REINDEX_WOULD_BUILD)
        ag_print_line("would build: %.*s", AG_FMT(subject));
    else if (log->problems)
        ag_print_line("built, but not from every line: %.*s", AG_FMT(subject));
    draw_bar(totals);
}

static void show_batch(void *context, const ag_reindex_batch *batch, const ag_reindex_totals *totals)
{
    (void)context;
    erase_bar();
    if (batch->start.ptr)
        ag_print_line("batch of %" PRId64 "%s: from %s to %s, latest %s", batch->logs,
                      batch->is_resumed ? ", resumed" : "", batch->start.ptr, batch->end.ptr, batch->latest.ptr);
    draw_bar(totals);
}

static void show_totals(const ag_reindex_totals *totals, bool is_dry)
{
    erase_bar();
    if (totals->published != AG_NONE && !is_dry)
        printf("%" PRId64 " published, %" PRId64 " fetched, ", totals->published, totals->fetched);
    ag_print_line("%" PRId64 " %s, %" PRId64 " current, %" PRId64 " skipped, %" PRId64 " failed",
                  is_dry ? totals->would_build : totals->built, is_dry ? "to build" : "built", totals->current,
                  totals->skipped, totals->failed);
}

typedef struct {
    sigset_t signals;
    ag_reindex *reindex;
    atomic_bool has_seen_signal;
} watcher;

static void *watch_signals(void *argument)
{
    watcher *watch = argument;
    int number;
    sigwait(&watch->signals, &number);
    watch->has_seen_signal = true;
    ag_reindex_stop(watch->reindex);
    ag_remote_interrupt();
    return NULL;
}

/* Call it before any other thread starts, so that all inherit the mask. */
static sigset_t block_stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

static bool run_until_signal(ag_reindex *reindex, sigset_t signals, ag_reindex_totals *totals, bool *is_interrupted,
                             ag_error *err)
{
    watcher watch = {.reindex = reindex, .signals = signals};
    ag_thread thread;
    if (!ag_thread_start(&thread, (ag_thread_options){"signals"}, watch_signals, &watch, err))
        return false;
    bool has_run = ag_reindex_run(reindex, totals, err);
    *is_interrupted = watch.has_seen_signal;
    kill(getpid(), SIGTERM); /* ends the watch */
    ag_thread_join(&thread);
    return has_run;
}

static bool check(const settings *options, ag_error *err)
{
    const struct {
        bool are_given;
        const char *names;
    } clashes[] = {
        {options->reindex.follow && options->available_now, "--follow and --available-now"},
        {options->reindex.follow && options->where.dry_run, "--follow and --dry-run"},
        {options->reindex.follow && options->lists, "--follow and --list"},
        {options->reindex.follow && options->paths_file, "--follow and --logs-from"},
        {options->lists && options->paths_file, "--list and --logs-from"},
        {options->lists && options->reindex.app_ids.count, "--list and --app"},
    };
    for (size_t i = 0; i < AG_COUNT(clashes); i++)
        if (clashes[i].are_given)
            return ag_fail(err, AG_BAD_REQUEST, "%s exclude each other", clashes[i].names);
    if (!options->paths_file && !options->where.log_directories.count)
        return ag_fail(err, AG_BAD_REQUEST, "reindex needs DIR... or the setting " AG_LOG_DIRECTORY_SETTING);
    return !options->reindex.publishes_only || options->where.shared_store ||
           ag_fail(err, AG_BAD_REQUEST, "--publish-only needs --shared-store");
}

static bool print_paths(const settings *options, ag_error *err)
{
    ag_log_set_level(AG_ERROR);
    ag_buf lines = {0};
    bool is_printed = ag_paths_list(&options->where, options->reindex.since, &lines, err) &&
                      (ag_write_all(STDOUT_FILENO, ag_buf_str(&lines)) || ag_fail_errno(err, "cannot print the paths"));
    ag_buf_free(&lines);
    return is_printed;
}

static bool read_input(ag_buf *content, ag_error *err)
{
    for (size_t count; (count = fread(ag_buf_reserve(content, BUFSIZ), 1, BUFSIZ, stdin));)
        content->len += count;
    return !ferror(stdin) || ag_fail_errno(err, "cannot read standard input");
}

static bool read_paths(const char *file, ag_arena *arena, ag_paths *paths, ag_error *err)
{
    ag_buf lines = {0};
    bool is_input = !strcmp(file, "-");
    bool is_read = (is_input ? read_input(&lines, err) : ag_read_file(file, &lines, err)) &&
                   ag_paths_parse(ag_buf_str(&lines), is_input ? "standard input" : file, arena, paths, err);
    ag_buf_free(&lines);
    return is_read;
}

static bool build_stores(const settings *options, ag_error *err)
{
    bool is_json = options->json || !isatty(STDOUT_FILENO), is_interrupted = false;
    ag_log_set_level(is_json ? AG_WARNING : AG_ERROR); /* warnings would tear the bar */
    ag_reindex_hooks hooks = {is_json ? print_log : show_log, is_json ? print_batch : show_batch};
    sigset_t signals = block_stop_signals();
    ag_reindex *run = ag_reindex_new(&options->where, &options->reindex, hooks, err);
    if (!run)
        return false;
    ag_reindex_totals totals = {0};
    bool has_run = run_until_signal(run, signals, &totals, &is_interrupted, err);
    ag_reindex_free(run);
    if (is_json)
        ag_print_json_event("summary", &ag_reindex_totals_type, &totals);
    else
        show_totals(&totals, options->where.dry_run);
    if (!has_run)
        return false;
    if (is_interrupted && !options->reindex.follow)
        return ag_fail(err, AG_UNAVAILABLE, "interrupted; the next run goes on from here");
    return !totals.failed ||
           ag_fail(err, AG_IO, "%" PRId64 " %s failed", totals.failed, totals.failed == 1 ? "log" : "logs");
}

static bool reindex(void *given, ag_words directories, ag_error *err)
{
    settings *options = given;
    if (!options->paths_file)
        options->where.log_directories = (ag_paths){directories.items, directories.count};
    if (!check(options, err))
        return false;
    if (options->lists)
        return print_paths(options, err);
    ag_arena arena = {0};
    ag_paths paths = {0};
    if (options->paths_file)
        options->reindex.paths = &paths;
    bool is_built =
        (!options->paths_file || read_paths(options->paths_file, &arena, &paths, err)) && build_stores(options, err);
    ag_arena_free(&arena);
    return is_built;
}

const ag_command ag_reindex_command = {
    .name = "reindex",
    .operands = "DIR...",
    .summary = "Builds the stores of the event logs in the directories ahead of time.\n\n"
               "It works in batches from a stored offset, so an interrupted run goes on where it stopped. It shows a\n"
               "progress bar on a terminal and prints JSON lines elsewhere. The status is 1 if any log failed.",
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .settings_size = sizeof(settings),
    .groups = {{rows, 0},
               {ag_catalog_option_rows, offsetof(settings, where)},
               {ag_building_option_rows, offsetof(settings, where)}},
    .run = reindex,
};
