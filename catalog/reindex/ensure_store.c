#include "catalog/reindex/ensure_store.h"

#include "base/clock.h"
#include "catalog/cache/evict.h"
#include "catalog/cache/shared.h"

bool ag_is_published(const ag_supplier *supplier, const ag_listed_log *log)
{
    if (!supplier->shelf->shared)
        return true;
    ag_shared_key key = ag_shared_key_of(log, log->identity);
    ag_source_entry found;
    ag_error err;
    return ag_shared_find(supplier->shelf, &key, &found, &err);
}

bool ag_is_supplied(const ag_supplier *supplier, const ag_listed_log *log)
{
    return (supplier->publishes_only || ag_is_indexed(supplier->listing, supplier->shelf, log, 0)) &&
           ag_is_published(supplier, log);
}

/* A store that has lain here is read through first: its checksum would vouch for any damage. */
static bool open_if_sound(ag_store_dir *shelf, const ag_listed_log *log, ag_held_store *held)
{
    ag_held_store opened;
    ag_error err;
    if (!ag_store_dir_open(shelf, ag_store_name_of(log).text, &opened, &err))
        return false;
    bool is_sound = ag_store_verify(opened.store, &err);
    if (!is_sound && err.code == AG_CORRUPT)
        ag_held_store_mark_damaged(opened);
    if (is_sound)
        *held = opened;
    else
        ag_held_store_close(opened);
    return is_sound;
}

static ag_reindex_result bring_here(const ag_supplier *supplier, const ag_listed_log *log, ag_index_options options,
                                    ag_reindexed_log *done, ag_error *err)
{
    ag_index_result result;
    if (!ag_index(supplier->listing, supplier->shelf, log, options, &result, err))
        return err->code == AG_NOT_FOUND ? AG_REINDEX_SKIPPED : AG_REINDEX_FAILED;
    done->events = result.events;
    done->problems = result.problems;
    if (result.is_fetched)
        return AG_REINDEX_FETCHED;
    return result.is_built ? AG_REINDEX_BUILT : AG_REINDEX_CURRENT;
}

void ag_supply(const ag_supplier *supplier, const ag_listed_log *log, ag_index_options options, ag_reindexed_log *done,
               ag_error *err)
{
    ag_store_dir *shelf = supplier->shelf;
    ag_held_store held = {NULL, -1};
    options.keeps = &held;
    if (supplier->publishes_only && !options.built_after)
        options.built_after = 1; /* any store that was built here will do, but none is fetched */
    done->result = bring_here(supplier, log, options, done, err);
    if (done->result == AG_REINDEX_CURRENT && shelf->shared &&
        (options.built_after || !ag_is_published(supplier, log))) {
        options.built_after = ag_now();
        if (open_if_sound(shelf, log, &held))
            done->result = AG_REINDEX_PUBLISHED;
        else
            done->result = bring_here(supplier, log, options, done, err);
    }
    bool has_store = done->result == AG_REINDEX_BUILT || done->result == AG_REINDEX_PUBLISHED;
    bool is_unwanted = done->result == AG_REINDEX_BUILT && supplier->publishes_only;
    if (shelf->shared && has_store && !ag_shared_publish(shelf, log, held, err))
        done->result = AG_REINDEX_FAILED;
    ag_held_store_close(held);
    if (is_unwanted)
        ag_store_dir_evict(shelf, ag_store_name_of(log).text);
    ag_store_dir_tend(shelf);
}
