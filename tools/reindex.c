#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/log.h"
#include "base/thread.h"
#include "catalog/reindex.h"
#include "tools/command.h"
#include "tools/output.h"

typedef struct {
    ag_catalog_options where;
    ag_reindex_options reindex;
    bool available_now, json;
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
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print JSON lines also on a terminal"},
    {0},
};

static void print_event(const char *name, const ag_type *type, const void *record)
{
    ag_json json = {.compact = true};
    ag_json_begin_object(&json);
    ag_json_key(&json, AG_STR("event"));
    ag_json_string(&json, ag_str_of(name));
    ag_record_print_fields(type, record, &json);
    ag_json_end_object(&json);
    ag_print_json_line(&json);
}

static void print_log(void *context, const ag_reindexed_log *log, const ag_reindex_totals *totals)
{
    (void)context, (void)totals;
    print_event("log", &ag_reindexed_log_type, log);
}

static void print_batch(void *context, const ag_reindex_batch *batch, const ag_reindex_totals *totals)
{
    (void)context, (void)totals;
    print_event("batch", &ag_reindex_batch_type, batch);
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
    return NULL;
}

/* No other thread has started yet, so all inherit the mask. */
static bool run_until_signal(ag_reindex *reindex, ag_reindex_totals *totals, bool *is_interrupted, ag_error *err)
{
    watcher watch = {.reindex = reindex};
    sigemptyset(&watch.signals);
    sigaddset(&watch.signals, SIGINT);
    sigaddset(&watch.signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &watch.signals, NULL);
    pthread_t thread = ag_thread_start("signals", watch_signals, &watch);
    bool has_run = ag_reindex_run(reindex, totals, err);
    *is_interrupted = watch.has_seen_signal;
    kill(getpid(), SIGTERM); /* ends the watch */
    pthread_join(thread, NULL);
    return has_run;
}

static bool check(const settings *options, ag_error *err)
{
    if (options->reindex.follow && options->available_now)
        return ag_fail(err, AG_BAD_REQUEST, "--follow and --available-now exclude each other");
    if (options->reindex.follow && options->where.dry_run)
        return ag_fail(err, AG_BAD_REQUEST, "--follow and --dry-run exclude each other");
    return true;
}

static bool reindex(void *given, ag_words directories, ag_error *err)
{
    settings *options = given;
    options->where.log_directories = (ag_paths){directories.items, directories.count};
    bool is_json = options->json || !isatty(STDOUT_FILENO), is_interrupted = false;
    ag_log_threshold(is_json ? AG_WARNING : AG_ERROR); /* warnings would tear the bar */
    ag_reindex_hooks hooks = {is_json ? print_log : show_log, is_json ? print_batch : show_batch};
    ag_reindex *run = check(options, err) ? ag_reindex_new(&options->where, &options->reindex, hooks, err) : NULL;
    if (!run)
        return false;
    ag_reindex_totals totals;
    bool has_run = run_until_signal(run, &totals, &is_interrupted, err);
    ag_reindex_free(run);
    if (is_json)
        print_event("summary", &ag_reindex_totals_type, &totals);
    else
        show_totals(&totals, options->where.dry_run);
    if (!has_run)
        return false;
    if (is_interrupted && !options->reindex.follow)
        return ag_fail(err, AG_UNAVAILABLE, "interrupted; the next run goes on from here");
    return !totals.failed ||
           ag_fail(err, AG_IO, "%" PRId64 " %s failed", totals.failed, totals.failed == 1 ? "log" : "logs");
}

const ag_command ag_reindex_command = {
    .name = "reindex",
    .operands = "DIR...",
    .summary = "Builds the stores of the event logs in the directories ahead of time.\n\n"
               "It works in batches from a stored offset, so an interrupted run goes on where it stopped. It shows a\n"
               "progress bar on a terminal and prints JSON lines elsewhere. The status is 1 if any log failed.",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_log_directories = true,
    .settings_size = sizeof(settings),
    .groups = {{rows, 0}, {ag_catalog_option_rows, offsetof(settings, where)}},
    .run = reindex,
};
