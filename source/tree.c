#include "source/tree.h"

#include "base/arena.h"

typedef struct {
    const char *prefix;
    ag_source_visit *visit;
    void *context;
    bool has_deep_directories, has_shallow_listing;
    ag_arena arena;
    ag_source_entry open; /* Keys of this subdirectory are coming in, unless it has no name. */
} lister;

static void visit_shallow(const ag_source_entry *entry, void *context)
{
    lister *l = context;
    if (entry->is_directory && ag_str_starts(ag_str_of(entry->name), l->prefix))
        l->has_deep_directories = true;
    else
        l->visit(entry, l->context);
}

static void close_directory(lister *l)
{
    if (l->open.children.count)
        l->visit(&l->open, l->context);
    l->open = (ag_source_entry){0};
    ag_arena_reset(&l->arena);
}

/* The keys of a directory come one after another, so it can only be its parent's last child. */
static ag_source_entry *subdirectory(ag_arena *arena, ag_source_entry *parent, ag_str name)
{
    if (parent->children.count) {
        ag_source_entry *last = &parent->children.items[parent->children.count - 1];
        if (last->is_directory && ag_str_is(name, last->name))
            return last;
    }
    AG_APPEND(arena, parent->children, (ag_source_entry){ag_arena_str(arena, name).ptr, true});
    return &parent->children.items[parent->children.count - 1];
}

static void visit_key(const ag_source_entry *file, void *context)
{
    lister *l = context;
    ag_str rest = ag_str_of(file->name), name;
    if (file->is_directory || !rest.len || *rest.ptr == '/' || ag_str_ends(rest, "/") || strstr(rest.ptr, "//"))
        return; /* No path leads to a name that is empty. */
    ag_str_split(&rest, '/', &name);
    if (!rest.ptr) {
        if (!l->has_shallow_listing) /* That one has visited it. */
            l->visit(file, l->context);
        return;
    }
    if (!ag_str_is(name, l->open.name)) {
        close_directory(l);
        l->open = (ag_source_entry){ag_arena_str(&l->arena, name).ptr, true};
    }
    ag_source_entry *parent = &l->open, leaf = *file;
    while (ag_str_split(&rest, '/', &name) && rest.ptr)
        parent = subdirectory(&l->arena, parent, name);
    leaf.name = ag_arena_str(&l->arena, name).ptr;
    AG_APPEND(&l->arena, parent->children, leaf);
}

static bool list(const ag_backend *backend, const ag_object *directory, lister l, ag_error *err)
{
    l.has_deep_directories = !l.has_shallow_listing;
    bool is_listed = (!l.has_shallow_listing || backend->list(directory, NULL, visit_shallow, &l, err)) &&
                     (!l.has_deep_directories || backend->list(directory, l.prefix, visit_key, &l, err));
    if (is_listed) /* After a failure, the last directory may lack files. */
        close_directory(&l);
    ag_arena_free(&l.arena);
    return is_listed;
}

bool ag_list_as_tree(const ag_backend *backend, const ag_object *directory, const char *prefix, ag_source_visit *visit,
                     void *context, ag_error *err)
{
    return list(backend, directory, (lister){prefix, visit, context, .has_shallow_listing = *prefix}, err);
}

bool ag_list_prefixed_as_tree(const ag_backend *backend, const ag_object *directory, const char *prefix,
                              ag_source_visit *visit, void *context, ag_error *err)
{
    return list(backend, directory, (lister){prefix, visit, context}, err);
}
