#include "catalog/reindex/paths.h"

#include "base/clock.h"
#include "base/thread.h"
#include "base/url.h"
#include "catalog/config/resolve.h"
#include "catalog/listing/examine.h"
#include "catalog/listing/walk.h"
#include "replay/log.h"

enum { EXAMINERS = 32 }; /* They mostly wait for the network. */

/* If the walk has not looked into a directory, it does not know when its files were written. */
static bool may_be_recent(const ag_changed_path *found, int64_t since)
{
    bool is_unseen = found->entry ? found->entry->is_directory && !found->entry->children.count
                                  : ag_log_name_is_rolling(strrchr(found->path, '/') + 1);
    return is_unseen || !found->modified || found->modified / AG_NANOS_PER_MILLI >= since;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const ag_changed_path *)a)->path, ((const ag_changed_path *)b)->path);
}

bool ag_paths_list(const ag_catalog_options *where, int64_t since, ag_buf *lines, ag_error *err)
{
    ag_arena arena = {0};
    ag_catalog_options options;
    if (!ag_catalog_options_resolve(where, &arena, &options, err)) {
        ag_arena_free(&arena);
        return false;
    }
    options.dry_run = true;
    /* The listing is empty, so every path counts as changed. */
    ag_walker walker = {ag_listing_new(&options), ag_roots_new(options.log_directories)};
    ag_changed_paths paths = {0};
    ag_walk(&walker, &paths, &arena);
    AG_SORT(paths, compare_paths);
    AG_EACH (found, paths) {
        if (may_be_recent(found, since)) {
            ag_url_encode(lines, ag_str_of(found->path), "/:@=+,");
            ag_buf_add_char(lines, '\n');
        }
        free(found->path);
    }
    free(paths.items);
    ag_root_states roots = ag_roots_read(walker.roots, &arena);
    bool is_whole = true;
    AG_EACH (root, roots)
        if (root->problem)
            is_whole = ag_fail(err, AG_IO, "%s", root->problem);
    ag_roots_free(walker.roots);
    ag_listing_free(walker.listing);
    ag_walker_free(&walker);
    ag_arena_free(&arena);
    return is_whole;
}

/* A URL is checked like one on the command line, before any message can show a secret in it. */
static bool add_path(ag_str text, ag_arena *arena, ag_paths *paths, ag_error *err)
{
    const char *path = ag_arena_str(arena, text).ptr;
    if (!ag_source_traits_of(path).is_file_system) {
        char *resolved = ag_source_resolve(path, err);
        if (!resolved)
            return false;
        path = ag_arena_str(arena, ag_str_of(resolved)).ptr;
        free(resolved);
    }
    AG_APPEND(arena, *paths, path);
    return true;
}

bool ag_paths_parse(ag_str lines, const char *name, ag_arena *arena, ag_paths *paths, ag_error *err)
{
    ag_buf path = {0};
    ag_str line;
    bool is_sound = true;
    for (size_t number = 1; is_sound && ag_str_split(&lines, '\n', &line); number++) {
        path.len = 0;
        if (!ag_url_decode(&path, ag_str_trim(line), false))
            is_sound = ag_fail(err, AG_BAD_REQUEST, "%s:%zu: a \"%%\" in a path is written %%25", name, number);
        else if (path.len && path.data[0] != '/' && !ag_str_find(ag_buf_str(&path), AG_STR("://")))
            is_sound = ag_fail(err, AG_BAD_REQUEST, "%s:%zu: this is neither a URL nor a full path", name, number);
        else if (path.len && !add_path(ag_buf_str(&path), arena, paths, err))
            is_sound = ag_fail(err, err->code, "%s:%zu: %s", name, number, err->message);
    }
    ag_buf_free(&path);
    return is_sound;
}

typedef struct {
    ag_listing *listing;
    const char *path;
    const _Atomic bool *is_stopping;
    ag_buf record;
} examination;

static void examine(void *argument)
{
    examination *e = argument;
    ag_arena scratch = {0};
    if (!*e->is_stopping)
        ag_examine(e->listing, e->path, &scratch, &e->record);
    ag_arena_free(&scratch);
}

bool ag_paths_examine(ag_listing *listing, ag_paths paths, const _Atomic bool *is_stopping, ag_error *err)
{
    ag_pool *pool = ag_pool_new((ag_pool_options){"probe", EXAMINERS, .stack = AG_DEEP_STACK}, err);
    if (!pool)
        return false;
    AG_VEC(examination) all = {0};
    AG_EACH (path, paths)
        AG_PUSH(all, (examination){listing, *path, is_stopping});
    AG_EACH (each, all)
        ag_pool_submit(pool, examine, each);
    ag_pool_free(pool);

    AG_VEC(ag_str) records = {0};
    AG_EACH (each, all)
        if (each->record.len)
            AG_PUSH(records, ag_buf_str(&each->record));
    ag_listing_update(listing, (ag_str_list){records.items, records.count});
    ag_listing_end_first_scan(listing);
    free(records.items);
    AG_EACH (each, all)
        ag_buf_free(&each->record);
    free(all.items);
    return true;
}
