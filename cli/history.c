#include "cli/history.h"

#include "base/log.h"
#include "catalog/scan_once.h"

const ag_option ag_history_option_rows[] = {
    {"in", AG_OPTION_TEXTS, offsetof(ag_history_options, directories), "DIR", NULL,
     "where to look for the job's earlier runs; may repeat (the log's own directory)"},
    {"recursive", AG_OPTION_FLAG, offsetof(ag_history_options, recursive), NULL, NULL, "look in subdirectories too"},
    {0},
};

static bool open_store(ag_local_run *run, ag_str app_id, ag_str attempt_id, ag_error *err)
{
    ag_arena *arena = run->reader.arena;
    run->lease = (ag_lease){ag_arena_str(arena, app_id), ag_arena_str(arena, attempt_id), true};
    if (!ag_catalog_acquire_waiting(run->catalog, &run->lease)) {
        *err = run->lease.err;
        return false;
    }
    ag_listing *listing = ag_catalog_listing(run->catalog);
    run->view = ag_listing_view(listing);
    run->reader.store = run->lease.store;
    const ag_listed_log *log = ag_listing_attempt(listing, app_id, attempt_id);
    ag_run described = ag_stored_run_of(ag_outcome_context_of(listing, run->view), log, &run->reader);
    run->opened = (ag_opened_run){log, {{&run->reader, run->lease.clock}, described}};
    return true;
}

bool ag_local_run_open(ag_local_run *run, const ag_single_log *log, ag_arena *arena, ag_error *err)
{
    *run = (ag_local_run){.reader.arena = arena, .catalog = log->api.catalog};
    if (!log->app_id.ptr)
        return ag_fail(err, AG_NOT_FOUND, "%s is not a Spark event log", log->path);
    return open_store(run, log->app_id, log->attempt_id, err);
}

void ag_local_run_close(ag_local_run *run)
{
    if (run->view)
        ag_listing_release(ag_catalog_listing(run->catalog), run->view);
    if (run->catalog)
        ag_catalog_release(run->catalog, &run->lease, false);
    if (run->owns_catalog)
        ag_catalog_close(run->catalog);
}

static ag_app_reader open_earlier(void *caller, const ag_listed_log *log)
{
    ag_local_history *self = caller;
    ag_local_run *run = &self->earlier;
    if (self->err.code || (self->err = run->reader.err).code)
        return (ag_app_reader){0};
    ag_local_run_close(run);
    *run = (ag_local_run){.reader.arena = run->reader.arena, .owns_catalog = true};
    ag_catalog_options options = {.single_log = log->path.ptr, .store_directory = self->store_directory};
    run->catalog = ag_catalog_open(&options, &self->err);
    if (run->catalog && open_store(run, log->head.app_id, log->head.attempt_id, &self->err))
        return run->opened.side.app;
    if (self->err.code == AG_CORRUPT)
        self->err.code = AG_OK;
    return (ag_app_reader){0};
}

/* If a server has left a listing, it is read but not written. */
static ag_listing *list_neighbours(const ag_history_options *options, const char *path, ag_arena *arena, ag_error *err)
{
    ag_paths directories = {options->directories.items, options->directories.count};
    if (!directories.count)
        AG_APPEND(arena, directories,
                  ag_arena_printf(arena, "%.*s", (int)AG_MAX(strrchr(path, '/') - path, 1), path).ptr);
    ag_log_set_level(AG_ERROR); /* Other files in the directory are not worth a warning. */
    ag_listing *listing =
        ag_scan_once(&(ag_catalog_options){directories, .recursive = options->recursive, .dry_run = true}, arena, err);
    ag_log_set_level(AG_WARNING);
    return listing;
}

bool ag_local_history_open(ag_local_history *self, const ag_local_run *run, const ag_history_options *options,
                           ag_error *err)
{
    const ag_catalog_options *own = ag_listing_options(ag_catalog_listing(run->catalog));
    ag_listing *listing = list_neighbours(options, own->log_directories.items[0], run->reader.arena, err);
    if (listing)
        *self =
            (ag_local_history){{ag_outcome_context_of(listing, ag_listing_view(listing)), open_earlier, .caller = self},
                               {.reader.arena = run->reader.arena},
                               own->store_directory};
    return listing;
}

bool ag_local_history_check(const ag_local_history *self, ag_error *err)
{
    const ag_error *failure = self->err.code ? &self->err : &self->earlier.reader.err;
    if (failure->code)
        *err = *failure;
    return !failure->code;
}

void ag_local_history_close(ag_local_history *self)
{
    ag_listing *listing = self->history.outcomes.listing;
    ag_local_run_close(&self->earlier);
    if (listing)
        ag_listing_release(listing, self->history.outcomes.view);
    ag_listing_free(listing);
}
