#include <inttypes.h>
#include <pwd.h>
#include <unistd.h>

#include "base/clock.h"
#include "catalog/changes.h"
#include "catalog/config/resolve.h"
#include "cli/command.h"
#include "cli/output.h"

typedef struct {
    ag_catalog_options where;
    const char *app_id, *note;
    ag_words ids;
    bool json;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"app", AG_OPTION_TEXT, AT(app_id), "ID", NULL, "the application; list and verify take all without it"},
    {"id", AG_OPTION_TEXTS, AT(ids), "SAVEPOINT", NULL,
     "the savepoint to restore (the newest), or to dispose of; for that it may repeat"},
    {"note", AG_OPTION_TEXT, AT(note), "TEXT", NULL, "kept with the savepoint that trigger makes"},
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print a line of JSON for each savepoint"},
    {0},
};

static bool list(const settings *options, const ag_savepoints *savepoints, ag_savepoint_list *shown, ag_error *err)
{
    return ag_savepoints_list(savepoints, ag_str_of(options->app_id), false, shown, err);
}

static bool verify(const settings *options, const ag_savepoints *savepoints, ag_savepoint_list *shown, ag_error *err)
{
    if (!ag_savepoints_list(savepoints, ag_str_of(options->app_id), true, shown, err))
        return false;
    size_t unusable = 0;
    AG_EACH (savepoint, *shown)
        unusable += savepoint->problem.ptr != NULL;
    return !unusable || ag_fail(err, AG_CORRUPT, "%zu of %zu savepoints cannot be restored", unusable, shown->count);
}

static bool trigger(const settings *options, const ag_savepoints *savepoints, ag_savepoint_list *shown, ag_error *err)
{
    if (!options->where.log_directories.count)
        return ag_fail(err, AG_BAD_REQUEST, "trigger needs the directory that has the log");
    const struct passwd *user = getpwuid(getuid());
    ag_str creator = ag_arena_str(savepoints->arena, ag_str_of(user ? user->pw_name : NULL));
    ag_savepoint_request wanted = {ag_str_of(options->app_id), creator, ag_str_of(options->note)};
    ag_catalog *catalog = ag_catalog_open(&options->where, err);
    ag_savepoint made;
    bool is_made = catalog && ag_catalog_save(catalog, wanted, savepoints->arena, &made, err);
    ag_catalog_close(catalog);
    if (is_made)
        AG_APPEND(savepoints->arena, *shown, made);
    return is_made;
}

static bool restore(const settings *options, const ag_savepoints *savepoints, ag_savepoint_list *shown, ag_error *err)
{
    ag_savepoint restored;
    ag_str id = ag_str_of(options->ids.count ? options->ids.items[0] : NULL);
    if (!ag_savepoint_restore(savepoints, ag_str_of(options->app_id), id, &restored, err))
        return false;
    AG_APPEND(savepoints->arena, *shown, restored);
    return true;
}

static bool dispose(const settings *options, const ag_savepoints *savepoints, ag_savepoint_list *shown, ag_error *err)
{
    ag_str_list ids = {0};
    ag_savepoint_list disposed;
    AG_EACH (id, options->ids)
        AG_APPEND(savepoints->arena, ids, ag_str_of(*id));
    if (!ag_savepoints_dispose(savepoints, ag_str_of(options->app_id), ids, &disposed, err))
        return false;
    *shown = disposed;
    return true;
}

typedef struct {
    const char *name;
    bool (*run)(const settings *options, const ag_savepoints *savepoints, ag_savepoint_list *shown, ag_error *err);
    bool needs_app;
    size_t min_ids, max_ids;
} verb;

static const verb verbs[] = {
    {"list", list},
    {"verify", verify},
    {"trigger", trigger, .needs_app = true},
    {"restore", restore, .needs_app = true, .max_ids = 1},
    {"dispose", dispose, .needs_app = true, .min_ids = 1, .max_ids = SIZE_MAX},
};

static const verb *verb_named(const char *name, ag_error *err)
{
    for (size_t i = 0; i < AG_COUNT(verbs); i++)
        if (!strcmp(verbs[i].name, name))
            return &verbs[i];
    ag_fail(err, AG_BAD_REQUEST, "unknown action \"%s\": expected list, verify, trigger, restore or dispose", name);
    return NULL;
}

static bool check_options(const verb *chosen, const settings *options, ag_error *err)
{
    if (chosen->needs_app && !options->app_id)
        return ag_fail(err, AG_BAD_REQUEST, "%s needs --app", chosen->name);
    if (options->ids.count < chosen->min_ids)
        return ag_fail(err, AG_BAD_REQUEST, "%s needs --id", chosen->name);
    if (options->ids.count > chosen->max_ids)
        return ag_fail(err, AG_BAD_REQUEST, "%s takes %s --id", chosen->name, chosen->max_ids ? "one" : "no");
    if (options->note && chosen->run != trigger)
        return ag_fail(err, AG_BAD_REQUEST, "%s takes no --note", chosen->name);
    if (!options->where.data_directory)
        return options->where.log_directories.count ||
               ag_fail(err, AG_BAD_REQUEST, "give the server's log directories, or its --data");
    /* Otherwise a mistyped directory would seem to have no savepoints. */
    return chosen->run == trigger || ag_source_stat(options->where.data_directory, &(ag_source_entry){0}, err);
}

/* The default data directory follows from the log directories, so no server would look where a log's own would be. */
static bool check_directories(const settings *options, const ag_catalog_options *where, ag_error *err)
{
    AG_EACH (path, where->log_directories) {
        ag_source_entry entry;
        if (options->where.data_directory || !ag_source_stat(*path, &entry, &(ag_error){0}))
            continue;
        if (!entry.is_directory || ag_log_name_is_rolling(strrchr(*path, '/') + 1))
            return ag_fail(err, AG_BAD_REQUEST, "%s is a log: give the directory that the server serves", *path);
    }
    return true;
}

static bool resolve(const settings *options, ag_arena *arena, ag_catalog_options *where, ag_error *err)
{
    if (ag_catalog_options_resolve(&options->where, arena, where, err))
        return check_directories(options, where, err);
    if (err->code != AG_NOT_FOUND || options->where.data_directory)
        return false;
    const char *cause = ag_arena_str(arena, ag_str_of(err->message)).ptr;
    return ag_fail(
        err, AG_NOT_FOUND,
        "%s; if it has gone, give --data or its new place: its savepoints are under ~/.local/share/afterglow", cause);
}

static void print_json(ag_savepoint_list shown)
{
    AG_EACH (savepoint, shown)
        ag_print_json(&ag_savepoint_type, savepoint, true);
}

static void print_table(ag_savepoint_list shown)
{
    if (shown.count)
        ag_print_line("%-27s  %-11s  %12s  %s", "SAVEPOINT", "STATE", "BYTES", "APPLICATION");
    AG_EACH (savepoint, shown) {
        ag_str remark = ag_str_or(savepoint->problem, savepoint->note);
        ag_print_line("%-27.*s  %-11s  %12" PRId64 "  %.*s%s%.*s", AG_FMT(savepoint->id),
                      ag_savepoint_state_type.names[savepoint->state], savepoint->size, AG_FMT(savepoint->app_id),
                      remark.len ? ": " : "", AG_FMT(remark));
    }
}

static bool savepoint(void *given, ag_words operands, ag_error *err)
{
    settings *options = given;
    const verb *chosen = verb_named(operands.items[0], err);
    if (!chosen)
        return false;
    if (chosen->run == trigger || !options->where.data_directory) /* Otherwise the log directories need not exist. */
        options->where.log_directories = (ag_paths){operands.items + 1, operands.count - 1};
    ag_arena arena = {0};
    ag_catalog_options where;
    ag_savepoint_list shown = {0};
    bool is_done = check_options(chosen, options, err) && resolve(options, &arena, &where, err) &&
                   chosen->run(options, &(ag_savepoints){&where, &arena}, &shown, err);
    (options->json ? print_json : print_table)(shown);
    ag_arena_free(&arena);
    return is_done;
}

const ag_command ag_savepoint_command = {
    .name = "savepoint",
    .operands = "list|verify|trigger|restore|dispose [DIR]...",
    .summary = "Keeps applications after their logs have been deleted. It is safe beside a running server.\n\n"
               "trigger copies an application's logs into the data directory, restore has the copy served, and\n"
               "dispose removes it. list shows the savepoints, newest first, and verify also checks every byte.\n"
               "Give the same directories and --data as the server has.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .leading_operands = 1,
    .settings_size = sizeof(settings),
    .groups = {{rows, 0}, {ag_catalog_option_rows, AT(where)}},
    .run = savepoint,
};
