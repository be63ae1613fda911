#include <unistd.h>

#include "catalog/listing/log_sources.h"
#include "cli/command.h"
#include "cli/options/storage_settings.h"
#include "cli/output.h"
#include "redact/masker.h"
#include "replay/log.h"
#include "replay/probe.h"
#include "source/remote.h"
#include "source/upload.h"
#include "source/wildcard.h"

extern const ag_command ag_serve_command;

AG_PRINTF(2) static void say(const char *verdict, const char *format, ...)
{
    ag_arena arena = {0};
    char *text = AG_FORMAT_ARGUMENTS(format);
    ag_str masked = ag_mask_message(ag_str_of(text), &arena);
    ag_print_line("%-7s %.*s", verdict, AG_FMT(masked));
    free(text);
    ag_arena_free(&arena);
}

static void say_failure(const ag_error *failure)
{
    say("FAILED", "%s", failure->message);
    ag_exit_status = AG_EXIT_CHECK_FAILED;
}

/* Without `permissions`, those for reading logs are named. */
static void describe(const char *path, bool is_denied, const char *permissions, ag_arena *arena)
{
    if (!ag_source_is_remote(path))
        return;
    ag_storage_description storage = ag_remote_describe(path, arena);
    say("", "at %s, with %s", storage.endpoint, AG_EITHER(storage.identity, "credentials that cannot be had"));
    if (is_denied)
        say("", "Grant it %s.", AG_EITHER(permissions, storage.permissions));
}

typedef struct {
    ag_arena *arena;
    bool is_pattern;
    size_t count;
    const char *newest;
    int64_t newest_time;
    ag_error failure;
} survey;

static void note_logs(const char *path, const ag_source_entry *directory, const ag_error *failure, void *context)
{
    survey *s = context;
    if (failure && (failure->code != AG_NOT_FOUND || !s->is_pattern))
        s->failure = *failure;
    AG_EACH (entry, directory->children) {
        if (ag_log_name_is_ignored(entry->name) ||
            (entry->is_directory ? !ag_log_name_is_rolling(entry->name) : !entry->size))
            continue;
        if (!s->count++ || entry->modified >= s->newest_time) {
            s->newest = ag_arena_printf(s->arena, "%s/%s", path, entry->name).ptr;
            s->newest_time = entry->modified;
        }
    }
}

/* What the log holds is not the storage's fault. */
static bool can_read(const char *path, ag_arena *arena, ag_error *err)
{
    ag_logs logs;
    bool is_read = ag_logs_at(path, arena, &logs, err) &&
                   (!logs.count || ag_probe_head(logs.items, arena, &(ag_log_head){0}, err));
    return is_read || err->code != AG_IO;
}

static void try_directory(const char *path, ag_arena *arena)
{
    survey s = {arena, .is_pattern = ag_has_wildcard(path)};
    ag_source_entry self = {0};
    bool is_on_demand = ag_is_on_demand(path);
    if (!s.is_pattern && ag_source_stat(path, &self, &s.failure) && !self.is_directory && self.size) {
        s.newest = path;
        s.count = 1;
    } else if (!is_on_demand) {
        s.failure.code = AG_OK;
        ag_list_matches(path, ag_source_list_deep, NULL, note_logs, &s);
    }
    bool is_good = !s.failure.code && (!s.count || can_read(s.newest, arena, &s.failure));
    if (!is_good)
        say_failure(&s.failure);
    else if (s.newest)
        say("ok", "%s: listed %zu, and read %s", path, s.count, strrchr(s.newest, '/') + 1);
    else if (is_on_demand)
        say("ok", "%s is not scanned, as the settings ask", path);
    else
        say("warning", "%s holds no log so far: check the path, or give --recursive for subdirectories", path);
    describe(path, !is_good && s.failure.is_denied, NULL, arena);
}

/* A directory that is not there yet is made in the nearest one that is. */
static void try_own_directory(const char *option, const char *path, ag_arena *arena)
{
    char *nearest = (char *)ag_arena_printf(arena, "%s%s", *path == '/' ? "" : "./", path).ptr;
    for (char *slash; access(nearest, F_OK) && (slash = strrchr(nearest, '/'));)
        slash[slash == nearest] = '\0';
    ag_error err;
    if (!access(ag_arena_printf(arena, "%s/.", nearest).ptr, W_OK | X_OK)) {
        say("ok", "--%s %s can be written", option, path);
        return;
    }
    ag_fail_errno(&err, "--%s needs a directory that this user can write, and %s is none", option, nearest);
    say_failure(&err);
}

/* Only an upload shows that the permissions and the encryption key allow one. */
static void try_shared_store(const char *location, ag_arena *arena)
{
    if (!ag_source_is_remote(location)) {
        try_own_directory("shared-store",
                          location + (ag_str_starts(ag_str_of(location), "file:") ? strlen("file:") : 0), arena);
        return;
    }
    ag_error err = {0};
    char *root = ag_source_resolve(location, &err);
    const char *probe = root ? ag_arena_printf(arena, "%s/.afterglow-doctor", root).ptr : NULL;
    bool is_good =
        probe && ag_upload_file(probe, "/dev/null", &err) && ag_source_stat(probe, &(ag_source_entry){0}, &err);
    if (is_good)
        say("ok", "--shared-store %s can be written and read", root);
    else
        say_failure(&err);
    if (root)
        describe(root, !is_good && err.is_denied, "the right to write and read there, and to use the encryption key",
                 arena);
    free(root);
}

static bool examine(const ag_invocation *invocation, ag_error *err)
{
    (void)err;
    ag_arena *arena = invocation->arena;
    ag_error obstacle = {0}, problem = {0};
    ag_remote_set_few_tries();
    if (ag_serve_command.check(invocation->settings, invocation->operands, arena, &obstacle))
        say("ok", "serve accepts the settings, and the certificates and keys that they name");
    else
        say_failure(&obstacle);
    ag_storage_settings storage = ag_storage_settings_judge(invocation);
    AG_EACH (item, storage)
        if (item->is_serious)
            say("warning", "%s: %s has no effect: %s", item->setting->origin, item->setting->key, item->why_ignored);
    AG_EACH (location, invocation->operands) {
        char *path = ag_source_resolve(*location, &problem);
        if (path)
            try_directory(path, arena);
        else if (strcmp(problem.message, obstacle.message) != 0)
            say_failure(&problem);
        free(path);
    }
    AG_EACH (option, invocation->options) {
        const char *name = AG_EITHER(option->row->name, "");
        if ((!strcmp(name, "store") || !strcmp(name, "data")) && *(const char **)option->member)
            try_own_directory(name, *(const char **)option->member, arena);
    }
    const char *shared = ag_shared_store_of(invocation);
    if (shared)
        try_shared_store(shared, arena);
    return true;
}

const ag_command ag_doctor_command = {
    .name = "doctor",
    .operands = "[DIR...]",
    .summary = "Tries each directory, credential and key that serve would use, and says what to mend.\n\n"
               "It takes the arguments of serve, and exits with 3 if anything fails. It lists each log directory and "
               "reads the\nstart of one log. In a remote shared store, it writes the empty file .afterglow-doctor.",
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .subject = &ag_serve_command,
    .inspect = examine,
};
