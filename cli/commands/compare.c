#include "insight/compare/compare.h"

#include "base/log.h"
#include "catalog/fleet/baseline.h"
#include "catalog/listing/outcome.h"
#include "catalog/scan_once.h"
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
    bool owns_catalog;
    ag_lease lease;
    ag_reader reader;
    ag_compared_side opened;
} side;

static bool open_side(side *run, ag_catalog *catalog, ag_str app_id, ag_str attempt_id, ag_error *err)
{
    run->catalog = catalog;
    ag_arena *arena = run->reader.arena;
    run->lease = (ag_lease){ag_arena_str(arena, app_id), ag_arena_str(arena, attempt_id), true};
    if (!ag_catalog_acquire_waiting(catalog, &run->lease)) {
        *err = run->lease.err;
        return false;
    }
    ag_listing *listing = ag_catalog_listing(catalog);
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_log *log = ag_listing_attempt(listing, app_id, attempt_id);
    run->reader.store = run->lease.store;
    run->opened = (ag_compared_side){{&run->reader, run->lease.clock},
                                     ag_stored_run_of(ag_outcome_context_of(listing, view), log, &run->reader)};
    ag_listing_release(listing, view);
    return true;
}

static void close_side(side *run)
{
    if (run->catalog)
        ag_catalog_release(run->catalog, &run->lease, false);
    if (run->owns_catalog)
        ag_catalog_close(run->catalog);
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
    ag_comparison comparison = ag_compare_runs(&before->opened, &after->opened, how);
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

/* If a server has left a listing, it is read but not written. */
static ag_listing *list_neighbours(const settings *options, const ag_catalog_options *log, ag_arena *arena,
                                   ag_error *err)
{
    ag_paths directories = {options->directories.items, options->directories.count};
    const char *path = log->log_directories.items[0], *slash = strrchr(path, '/');
    if (!directories.count)
        AG_APPEND(arena, directories, ag_arena_printf(arena, "%.*s", (int)AG_MAX(slash - path, 1), path).ptr);
    ag_log_set_level(AG_ERROR); /* Other files in the directory are not worth a warning. */
    ag_listing *listing =
        ag_scan_once(&(ag_catalog_options){directories, .recursive = options->recursive, .dry_run = true}, arena, err);
    ag_log_set_level(AG_WARNING);
    return listing;
}

typedef struct {
    const char *store_directory;
    side *open;
    ag_error err;
} earlier_runs;

/* Each run takes the place of the one before it, and has a temporary store. One that cannot be replayed is passed over.
 */
static ag_app_reader open_earlier(void *caller, const ag_listed_log *log)
{
    earlier_runs *runs = caller;
    side *run = runs->open;
    if (runs->err.code || (runs->err = run->reader.err).code)
        return (ag_app_reader){0};
    close_side(run);
    *run = (side){.owns_catalog = true, .reader.arena = run->reader.arena};
    ag_catalog_options options = {.single_log = log->path.ptr, .store_directory = runs->store_directory};
    ag_catalog *catalog = ag_catalog_open(&options, &runs->err);
    if (catalog && open_side(run, catalog, log->head.app_id, log->head.attempt_id, &runs->err))
        return run->opened.app;
    if (runs->err.code == AG_CORRUPT)
        runs->err.code = AG_OK;
    return (ag_app_reader){0};
}

static bool open_baseline(const settings *options, side *before, side *after, ag_error *err)
{
    ag_listing *own = ag_catalog_listing(after->catalog);
    ag_listing *listing = list_neighbours(options, ag_listing_options(own), after->reader.arena, err);
    if (!listing)
        return false;
    const ag_view *view = ag_listing_view(listing), *own_view = ag_listing_view(own);
    earlier_runs runs = {ag_listing_options(own)->store_directory, before};
    ag_history history = {ag_outcome_context_of(listing, view), open_earlier, .caller = &runs};
    const ag_listed_log *log = ag_listing_attempt(own, after->lease.app_id, after->lease.attempt_id);
    bool is_found = ag_find_baseline(&history, log, &before->opened, &after->opened, err);
    if (runs.err.code)
        *err = runs.err;
    ag_listing_release(own, own_view);
    ag_listing_release(listing, view);
    ag_listing_free(listing);
    return is_found && !runs.err.code;
}

static bool compare_logs(const settings *options, const ag_single_log *logs, size_t count, ag_error *err)
{
    ag_arena arena = {0};
    side before = {.reader.arena = &arena}, after = before;
    bool are_open = count == 1 ? open_log(&after, logs, err) && open_baseline(options, &before, &after, err)
                               : open_log(&before, logs, err) && open_log(&after, &logs[1], err);
    bool is_compared = are_open && print_comparison(options, &before, &after, err);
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
    .summary = "Says what changed from one event log to another: arguments, settings, versions, queries and stages.\n\n"
               "A single log is compared with the last good run of its job.",
    .min_operands = 1,
    .max_operands = 2,
    .settings_size = sizeof(settings),
    .groups = {{rows}},
    .run = compare,
};
