#include <inttypes.h>

#include "base/clock.h"
#include "catalog/cache/inspect.h"
#include "catalog/config/resolve.h"
#include "cli/command.h"
#include "cli/output.h"

typedef struct {
    ag_catalog_options where;
    bool json;
} settings;

static const ag_option rows[] = {
    {"store", AG_OPTION_TEXT, offsetof(settings, where.store_directory), "DIR", NULL,
     "where stores are cached (~/.cache/afterglow)", .setting = "spark.history.store.path"},
    {"quota", AG_OPTION_SIZE, offsetof(settings, where.quota), "SIZE", NULL,
     "gc also evicts the least recently used stores beyond this", .setting = "spark.history.store.maxDiskUsage"},
    {"json", AG_OPTION_FLAG, offsetof(settings, json), NULL, NULL, "print a line of JSON for each store"},
    {0},
};

typedef struct {
    ag_store_dir dir;
    bool is_json;
    size_t count, unusable_count; /* of the stores that were printed */
    int64_t size;
} session;

static void print_store(session *s, const ag_store_info *info)
{
    s->count++;
    s->unusable_count += info->state == AG_STORE_UNUSABLE;
    s->size += info->size;
    if (s->is_json) {
        ag_print_json(&ag_store_info_type, info, true);
        return;
    }
    char date[AG_DATE_SIZE];
    ag_str used = {date, ag_date_format(date, info->last_used)};
    if (s->count == 1)
        ag_print_line("%-8s  %12s  %-*s  %s", "STATE", "BYTES", (int)used.len, "LAST USED", "APPLICATION");
    ag_print_line("%-8s  %12" PRId64 "  %.*s  %.*s%s%.*s%s%.*s", ag_store_state_type.names[info->state], info->size,
                  AG_FMT(used), AG_FMT(ag_str_or(info->app_id, info->name)), info->attempt_id.ptr ? "/" : "",
                  AG_FMT(info->attempt_id), info->cause.ptr ? ": " : "", AG_FMT(info->cause));
}

static void print_total(const session *s, const char *verb)
{
    if (!s->is_json)
        ag_print_line("%s%zu %s, %" PRId64 " bytes", verb, s->count, s->count == 1 ? "store" : "stores", s->size);
}

static bool show(session *s, bool reads_all, ag_error *err)
{
    ag_arena arena = {0}, scratch = {0};
    ag_store_list list = ag_store_dir_list(&s->dir, &arena);
    for (size_t i = list.count; i--; ag_arena_reset(&scratch)) {
        ag_store_info info = ag_inspect_store(&s->dir, &list.items[i], reads_all, &scratch);
        print_store(s, &info);
    }
    ag_arena_free(&arena);
    ag_arena_free(&scratch);
    print_total(s, "");
    return !reads_all || !s->unusable_count ||
           ag_fail(err, AG_CORRUPT, "%zu of %zu stores cannot be used; `afterglow store gc` removes them",
                   s->unusable_count, s->count);
}

static bool is_garbage(ag_store_state state)
{
    return state != AG_STORE_CURRENT && state != AG_STORE_UNKNOWN;
}

/* Garbage goes first, so that the quota costs no store that could have stayed. */
static void collect_garbage(session *s)
{
    ag_arena arena = {0};
    size_t drafts = ag_store_dir_sweep(&s->dir);
    ag_store_list list = ag_store_dir_list(&s->dir, &arena);
    ag_store_info_list kept = {0};
    AG_EACH (entry, list) {
        ag_store_info info = ag_inspect_store(&s->dir, entry, true, &arena);
        if (is_garbage(info.state) && ag_store_dir_evict(&s->dir, entry->name))
            print_store(s, &info);
        else
            AG_APPEND(&arena, kept, info);
    }
    AG_EACH (info, kept)
        if (s->dir.quota && list.size - s->size > s->dir.quota && ag_store_dir_evict(&s->dir, info->name.ptr))
            print_store(s, info);
    ag_arena_free(&arena);
    print_total(s, "removed ");
    if (drafts && !s->is_json)
        ag_print_line("removed %zu unfinished or replaced %s", drafts, drafts == 1 ? "store" : "stores");
}

static bool act(session *s, ag_str action, ag_error *err)
{
    if (ag_str_is(action, "ls") || ag_str_is(action, "verify"))
        return show(s, ag_str_is(action, "verify"), err);
    if (!ag_str_is(action, "gc"))
        return ag_fail(err, AG_BAD_REQUEST, "unknown action \"%.*s\": expected ls, verify or gc", AG_FMT(action));
    collect_garbage(s);
    return true;
}

static bool store(void *given, ag_words operands, ag_error *err)
{
    const settings *options = given;
    ag_arena arena = {0};
    ag_catalog_options where;
    ag_source_entry entry;
    /* The default directory may not have been made yet, but one that was named and is missing is a mistake. */
    bool is_done = ag_catalog_options_resolve(&options->where, &arena, &where, err) &&
                   (!options->where.store_directory || ag_source_stat(where.store_directory, &entry, err));
    if (is_done) {
        session s = {.is_json = options->json};
        ag_store_dir_init(&s.dir, where.store_directory, options->where.quota);
        is_done = act(&s, ag_str_of(operands.items[0]), err);
        ag_store_dir_free(&s.dir);
    }
    ag_arena_free(&arena);
    return is_done;
}

const ag_command ag_store_command = {
    .name = "store",
    .operands = "ls|verify|gc",
    .summary =
        "Shows and tidies the store directory. It is safe beside a running server.\n\n"
        "ls lists the stores, with the one used last first. verify also reads every record, and fails if a store\n"
        "is damaged. gc removes the stores that can no longer be served, and what crashes have left.",
    .min_operands = 1,
    .max_operands = 1,
    .settings_size = sizeof(settings),
    .groups = {{rows, 0}},
    .run = store,
};
