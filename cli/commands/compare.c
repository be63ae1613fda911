#include "server/api/extra/compare.h"

#include "base/log.h"
#include "catalog/fleet/baseline.h"
#include "catalog/listing/outcome.h"
#include "catalog/listing/scan_once.h"
#include "cli/command.h"
#include "cli/commands/compare_text.h"
#include "cli/output.h"
#include "cli/single_log.h"

typedef struct {
    ag_words directories;
    bool recursive, unchanged, json;
    int64_t limit;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"in", AG_OPTION_TEXTS, AT(directories), "DIR", NULL,
     "where to look for the last good run; may repeat (the log's own directory)"},
    {"recursive", AG_OPTION_FLAG, AT(recursive), NULL, NULL, "look in subdirectories too"},
    {"limit", AG_OPTION_NUMBER, AT(limit), "N", "10", "queries or stages in each list"},
    {"unchanged", AG_OPTION_FLAG, AT(unchanged), NULL, NULL, "also list the pairs that have not changed"},
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print the answer of /api/v1/compare"},
    {0},
};

/* One side of the comparison, with its store. It stays in place while it is open. */
typedef struct {
    ag_catalog *catalog;
    ag_lease lease;
    ag_reader reader;
    ag_opened_run opened;
} side;

static bool open_side(side *run, ag_catalog *catalog, ag_str app_id, ag_str attempt_id, ag_error *err)
{
    run->catalog = catalog;
    run->lease = (ag_lease){app_id, attempt_id, true};
    if (!ag_catalog_acquire_waiting(catalog, &run->lease)) {
        *err = run->lease.err;
        return false;
    }
    ag_listing *listing = ag_catalog_listing(catalog);
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_log *log = ag_listing_attempt(listing, app_id, attempt_id);
    ag_arena *arena = run->reader.arena;
    run->reader.store = run->lease.store;
    run->opened = (ag_opened_run){&run->reader, run->lease.clock,
                                  ag_stored_run_of(log, run->lease.store, ag_abandoned_before(listing), arena)};
    ag_listing_release(listing, view);
    return true;
}

static void close_side(side *run)
{
    if (run->catalog)
        ag_catalog_release(run->catalog, &run->lease, false);
}

static bool open_log(side *run, const ag_single_log *log, ag_error *err)
{
    if (!log->app_id.ptr)
        return ag_fail(err, AG_NOT_FOUND, "%s is not a Spark event log", log->path);
    return open_side(run, log->api.catalog, log->app_id, log->attempt_id, err);
}

static bool print_comparison(const settings *options, side *before, side *after, ag_error *err)
{
    ag_compare_options how = {(size_t)options->limit, options->unchanged};
    ag_comparison comparison = ag_compare_opened(&before->opened, &after->opened, how);
    const ag_error *failure = before->reader.err.code ? &before->reader.err : &after->reader.err;
    if (failure->code) {
        *err = *failure;
        return false;
    }
    if (options->json)
        ag_print_json(&ag_comparison_type, &comparison, false);
    else
        ag_print_comparison(&comparison, how.limit, after->reader.arena);
    return true;
}

/* The listing is only read, if a server has left one. */
static ag_listing *list_neighbours(const settings *options, const ag_catalog_options *log, ag_arena *arena,
                                   ag_error *err)
{
    ag_paths directories = {options->directories.items, options->directories.count};
    const char *path = log->log_directories.items[0], *slash = strrchr(path, '/');
    if (!directories.count)
        AG_APPEND(arena, directories, ag_arena_printf(arena, "%.*s", (int)AG_MAX(slash - path, 1), path).ptr);
    ag_log_set_level(AG_ERROR); /* what else is in the directory is beside the point */
    ag_listing *listing =
        ag_scan_once(&(ag_catalog_options){directories, .recursive = options->recursive, .dry_run = true}, arena, err);
    ag_log_set_level(AG_WARNING);
    return listing;
}

/* Returns whether the matter is settled, if only by an error. The candidate's store is as temporary as the log's. */
static bool try_baseline(const settings *options, const ag_listed_log *candidate, const ag_single_log *log, side *after,
                         ag_error *err)
{
    const char *scratch = ag_listing_options(ag_catalog_listing(log->api.catalog))->store_directory;
    ag_catalog *catalog =
        ag_catalog_open(&(ag_catalog_options){.single_log = candidate->path.ptr, .store_directory = scratch}, err);
    side before = {.reader.arena = after->reader.arena};
    bool is_good = catalog && open_side(&before, catalog, candidate->head.app_id, candidate->head.attempt_id, err) &&
                   ag_outcome_is_good(before.opened.run.outcome);
    if (is_good)
        print_comparison(options, &before, after, err);
    close_side(&before);
    ag_catalog_close(catalog);
    return is_good || err->code;
}

static bool compare_with_baseline(const settings *options, const ag_single_log *log, side *after, ag_error *err)
{
    ag_arena *arena = after->reader.arena;
    ag_listing *listing = list_neighbours(options, ag_listing_options(ag_catalog_listing(after->catalog)), arena, err);
    if (!listing)
        return false;
    const ag_view *view = ag_listing_view(listing);
    const ag_run *run = &after->opened.run;
    ag_log_head later = {run->app_id, .name = run->name, .start_time = run->start_time};
    ag_baselines baselines = ag_find_baselines(view, &later, arena);
    bool is_settled = false;
    for (size_t i = 0; i < baselines.count && !is_settled; i++)
        is_settled = try_baseline(options, baselines.items[i], log, after, err);
    ag_listing_release(listing, view);
    ag_listing_free(listing);
    return is_settled ? !err->code : ag_fail_for_no_baseline(&later, err);
}

static bool compare_logs(const settings *options, const ag_single_log *logs, size_t count, ag_error *err)
{
    ag_arena arena = {0};
    side before = {.reader.arena = &arena}, after = before;
    const ag_single_log *last = &logs[count - 1];
    bool is_compared;
    if (count == 1)
        is_compared = open_log(&after, last, err) && compare_with_baseline(options, last, &after, err);
    else
        is_compared = open_log(&before, logs, err) && open_log(&after, last, err) &&
                      print_comparison(options, &before, &after, err);
    close_side(&before);
    close_side(&after);
    ag_arena_free(&arena);
    return is_compared;
}

static bool compare(void *given, ag_words operands, ag_error *err)
{
    const settings *options = given;
    if (operands.count > 1 && (options->directories.count || options->recursive))
        return ag_fail(err, AG_BAD_REQUEST, "--in and --recursive are for a single log");
    ag_single_log logs[2] = {{operands.items[0]}, {operands.items[operands.count - 1]}};
    bool is_compared =
        ag_single_logs_open(logs, operands.count, err) && compare_logs(options, logs, operands.count, err);
    for (size_t i = 0; i < operands.count; i++)
        ag_single_log_close(&logs[i]);
    return is_compared;
}

const ag_command ag_compare_command = {
    .name = "compare",
    .operands = "[BEFORE] AFTER",
    .summary = "Says what changed from one event log to another: settings, versions, queries and stages.\n\n"
               "A single log is compared with the last good run of the same name.",
    .fewest_operands = 1,
    .most_operands = 2,
    .settings_size = sizeof(settings),
    .groups = {{rows}},
    .run = compare,
};
