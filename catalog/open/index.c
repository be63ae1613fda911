#include "catalog/open/index.h"

#include "base/clock.h"
#include "catalog/cache/draft.h"
#include "catalog/listing/examine.h"
#include "catalog/open/usage.h"

/* Computing the usage reads all tasks, and so may be the first to find damage. */
static bool keep_usage(ag_listing *listing, const ag_listed_log *listed, ag_held_store held, ag_error *err)
{
    if (ag_keep_usage(listing, listed, held.store, err))
        return true;
    if (err->code == AG_CORRUPT)
        ag_held_store_mark_damaged(held);
    return false;
}

bool ag_is_indexed(ag_listing *listing, ag_store_dir *shelf, const ag_listed_log *listed, int64_t built_after)
{
    ag_store_name name = ag_store_name_of(listed);
    ag_arena arena = {0};
    ag_store_label label;
    ag_held_store held;
    ag_log log = {listed->path.ptr, .identity = (uint64_t)listed->identity};
    bool is_current =
        (!built_after || (ag_store_dir_read_label(shelf, name.text, &arena, &label) && label.built > built_after)) &&
        ag_store_dir_open_current(shelf, name.text, &log, &held);
    ag_arena_free(&arena);
    if (!is_current)
        return false;
    bool is_sound = keep_usage(listing, listed, held, &(ag_error){0});
    ag_held_store_close(held);
    return is_sound;
}

bool ag_index(ag_listing *listing, ag_store_dir *shelf, const ag_listed_log *listed, ag_index_options options,
              ag_index_result *result, ag_error *err)
{
    *result = (ag_index_result){0};
    if (ag_is_indexed(listing, shelf, listed, options.built_after))
        return true;
    ag_arena arena = {0};
    ag_log log;
    ag_held_store held;
    bool is_there = ag_listed_log_on_disk(listed, &arena, &log, err);
    bool is_fetched = is_there && !options.built_after && ag_store_dir_fetch(shelf, listed, &log, &held);
    bool is_built = is_there && !is_fetched && ag_store_dir_build(shelf, listed, &log, options.threads, &held, err);
    ag_arena_free(&arena);
    if (!is_fetched && !is_built)
        return false;
    const ag_store_meta *meta = ag_store_meta_of(held.store);
    *result = (ag_index_result){is_built, meta->report.events_read, meta->report.problem_count, is_fetched};
    if (!keep_usage(listing, listed, held, err)) {
        ag_held_store_close(held);
        if (!is_fetched || err->code != AG_CORRUPT)
            return false;
        *err = (ag_error){0};
        options.built_after = ag_now();
        return ag_index(listing, shelf, listed, options, result, err);
    }
    ag_held_store_touch(held, options.last_used);
    if (options.keeps)
        *options.keeps = held;
    else
        ag_held_store_close(held);
    return true;
}
