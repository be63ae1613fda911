#include "source/wildcard.h"

#include <fnmatch.h>

#include "base/files.h"
#include "base/thread.h"

enum { AT_ONCE = 32 };

bool ag_has_wildcard(const char *location)
{
    return ag_source_is_remote(location) && strchr(location, '*');
}

/* Any other character is plain text in a key. */
static bool matches(ag_str pattern, const char *text, int flags)
{
    ag_buf escaped = {0};
    for (size_t i = 0; i < pattern.len; i++)
        ag_buf_printf(&escaped, "%s%c", ag_is_one_of(pattern.ptr[i], "?[\\") ? "\\" : "", pattern.ptr[i]);
    ag_buf_add_char(&escaped, '\0');
    bool is_match = !fnmatch(escaped.data, text, flags);
    ag_buf_free(&escaped);
    return is_match;
}

bool ag_location_holds(const char *location, const char *path)
{
    return ag_has_wildcard(location) ? matches(ag_str_of(location), path, FNM_PATHNAME | FNM_LEADING_DIR)
                                     : ag_path_is_within(path, location);
}

typedef struct {
    const char **items;
    size_t count;
} paths;

typedef struct {
    ag_source_lister *list;
    const char *prefix, *path;
    ag_source_entry directory;
    ag_error failure;
    ag_arena arena;
} listing;

static void add_copy(ag_source_entry *parent, const ag_source_entry *entry, ag_arena *arena)
{
    ag_source_entry copy = *entry;
    copy.name = ag_arena_str(arena, ag_str_of(entry->name)).ptr;
    copy.children.items = NULL;
    copy.children.count = 0;
    AG_EACH (child, entry->children)
        add_copy(&copy, child, arena);
    AG_APPEND(arena, parent->children, copy);
}

static void keep_entry(const ag_source_entry *entry, void *context)
{
    listing *l = context;
    add_copy(&l->directory, entry, &l->arena);
}

static void list_one(void *argument)
{
    listing *l = argument;
    l->directory = (ag_source_entry){strrchr(l->path, '/') + 1, true};
    if (l->list(l->path, l->prefix, keep_entry, l, &l->failure))
        l->failure.code = AG_OK;
}

/* If no thread can be had, the directories are listed one by one. */
static void list_all(paths directories, ag_source_lister *list, const char *prefix, ag_match_visit *visit,
                     void *context)
{
    ag_pool *pool = directories.count > 1 ? ag_pool_new((ag_pool_options){"list", AT_ONCE}, &(ag_error){0}) : NULL;
    listing *batch = ag_alloc(AT_ONCE * sizeof *batch);
    for (size_t first = 0; first < directories.count; first += AT_ONCE) {
        size_t count = AG_MIN(directories.count - first, (size_t)AT_ONCE);
        for (size_t i = 0; i < count; i++) {
            batch[i] = (listing){list, prefix, directories.items[first + i]};
            pool ? ag_pool_submit(pool, list_one, &batch[i]) : list_one(&batch[i]);
        }
        if (pool)
            ag_pool_wait(pool);
        for (listing *l = batch; l < batch + count; l++) {
            visit(l->path, &l->directory, l->failure.code ? &l->failure : NULL, context);
            ag_arena_free(&l->arena);
        }
    }
    free(batch);
    ag_pool_free(pool);
}

typedef struct {
    ag_match_visit *visit;
    void *context;
    ag_arena arena;
    ag_str pattern;
    paths found;
} expansion;

static void take_matches(const char *path, const ag_source_entry *directory, const ag_error *failure, void *context)
{
    expansion *e = context;
    if (failure)
        e->visit(path, directory, failure, e->context);
    AG_EACH (child, directory->children)
        if (child->is_directory && matches(e->pattern, child->name, FNM_PERIOD))
            AG_APPEND(&e->arena, e->found, ag_arena_printf(&e->arena, "%s/%s", path, child->name).ptr);
}

void ag_list_matches(const char *location, ag_source_lister *list, const char *prefix, ag_match_visit *visit,
                     void *context)
{
    expansion e = {visit, context};
    const char *star = ag_has_wildcard(location) ? strchr(location, '*') : NULL;
    const char *slash = star ? memrchr(location, '/', (size_t)(star - location)) : NULL;
    ag_str rest = slash ? ag_str_of(slash + 1) : AG_NO_STR;
    AG_APPEND(&e.arena, e.found,
              slash ? ag_arena_str(&e.arena, (ag_str){location, (size_t)(slash - location)}).ptr : location);
    while (ag_str_split(&rest, '/', &e.pattern)) {
        paths parents = e.found;
        if (memchr(e.pattern.ptr, '*', e.pattern.len)) {
            e.found = (paths){0};
            list_all(parents, ag_source_list_deep, NULL, take_matches, &e);
        } else
            AG_EACH (parent, parents)
                *parent = ag_arena_printf(&e.arena, "%s/%.*s", *parent, AG_FMT(e.pattern)).ptr;
    }
    list_all(e.found, list, prefix, visit, context);
    ag_arena_free(&e.arena);
}
