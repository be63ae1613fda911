#include "catalog/retention/deletions.h"

#include <sys/stat.h>

#include "base/log.h"
#include "catalog/core/directories.h"
#include "catalog/core/journal.h"
#include "catalog/listing/kept.h"
#include "source/removal.h"
#include "source/source.h"

typedef struct {
    ag_journal *journal;
    ag_arena arena;
    ag_deletion_list pending;
} home;

struct ag_deletions {
    const ag_catalog_options *options;
    home homes[];
};

static bool take_record(void *context, size_t number, ag_str record)
{
    home *own = context;
    ag_deletion deletion;
    if (!number)
        own->pending = (ag_deletion_list){0};
    if (!ag_value_decode(&ag_deletion_type, &deletion, record, NULL))
        return false;
    deletion.path = ag_arena_str(&own->arena, deletion.path);
    AG_APPEND(&own->arena, own->pending, deletion);
    return true;
}

/* Hadoop's local file system keeps a checksum beside each file. */
static bool remove_with_checksum(const char *path, ag_arena *arena, ag_error *err)
{
    const char *name = strrchr(path, '/') + 1;
    const char *checksum = ag_arena_printf(arena, "%.*s.%s.crc", (int)(name - path), path, name).ptr;
    return (ag_source_is_remote(path) || ag_remove_file(checksum, err)) && ag_remove_file(path, err);
}

/* A file that has changed since is another file, and a directory that holds anything else stays. */
static bool carry_out(const ag_deletion *deletion, ag_arena *arena, ag_error *err)
{
    ag_error failure = {0};
    ag_source_entry now;
    if (deletion->is_directory)
        ag_remove_empty_directory(deletion->path.ptr, &failure);
    else if (ag_source_stat(deletion->path.ptr, &now, &failure) && now.size == deletion->size &&
             now.modified == deletion->modified)
        remove_with_checksum(deletion->path.ptr, arena, &failure);
    if (!failure.code || failure.code == AG_NOT_FOUND || (deletion->is_directory && failure.code == AG_CONFLICT))
        return true;
    *err = failure;
    return false;
}

/* Carries out the pending deletions from `first` on, and leaves in the journal those before it and those that fail.
 * If the first of a new log fails, the log is still whole, and is left so. */
static bool finish(home *own, size_t first, bool is_new, ag_error *err)
{
    ag_arena scratch = {0};
    bool is_done = true;
    for (size_t i = 0; i < own->pending.count; i++) {
        const ag_deletion *deletion = &own->pending.items[i];
        if (i >= first && carry_out(deletion, &scratch, err))
            continue;
        is_done &= i < first;
        if (is_new && i == first)
            break;
        ag_journal_add_value(own->journal, &ag_deletion_type, deletion);
    }
    ag_arena_free(&scratch);
    own->pending = (ag_deletion_list){0};
    ag_arena_reset(&own->arena);
    return ag_journal_rewrite(own->journal, is_done ? err : &(ag_error){0}) && is_done;
}

ag_deletions *ag_deletions_open(const ag_catalog_options *options, ag_error *err)
{
    ag_deletions *deletions = ag_alloc(sizeof *deletions + options->savepoint_homes.count * sizeof(home));
    deletions->options = options;
    for (size_t i = 0; i < options->savepoint_homes.count; i++) {
        home *own = &deletions->homes[i];
        own->journal = ag_journal_new(ag_kept_directory(options->savepoint_homes.items[i], &own->arena), "deletions",
                                      (ag_journal_options){"deletions 1", true, true, take_record, own});
        if (!ag_journal_lock(own->journal, err)) {
            ag_deletions_close(deletions);
            return NULL;
        }
        ag_error failure;
        if (own->pending.count && !finish(own, 0, false, &failure))
            ag_log_message(AG_WARNING, "a log that was deleted in part cannot be deleted wholly yet: %s",
                           failure.message);
    }
    return deletions;
}

void ag_deletions_close(ag_deletions *deletions)
{
    for (size_t i = 0; deletions && i < deletions->options->savepoint_homes.count; i++) {
        ag_journal_free(deletions->homes[i].journal);
        ag_arena_free(&deletions->homes[i].arena);
    }
    free(deletions);
}

static void plan(home *own, ag_deletion deletion)
{
    ag_journal_add_value(own->journal, &ag_deletion_type, &deletion);
}

/* Sizes and times are taken as they will be checked, since a listing and a look at one file may round them apart. */
static bool plan_file(home *own, const char *path, ag_deletion_list *files, ag_error *err)
{
    ag_source_entry entry;
    if (!ag_source_stat(path, &entry, err))
        return false;
    AG_APPEND(&own->arena, *files, (ag_deletion){ag_str_of(path), false, entry.size, entry.modified});
    return true;
}

/* Without its first part a rolling log is no log, so that goes first and no reader sees a shortened run.
 * Of a link to a directory, only the link is the log directory's. */
static bool plan_log(home *own, const ag_log *log, ag_error *err)
{
    struct stat status;
    ag_deletion_list files = {0};
    bool is_link = !ag_source_is_remote(log->path) && !lstat(log->path, &status) && S_ISLNK(status.st_mode);
    const char *first = is_link || !log->parts.count ? log->path : log->parts.items[0].path;
    bool is_planned = plan_file(own, first, &files, err);
    AG_EACH (file, log->all)
        if (is_planned && !is_link && strcmp(file->path, first) != 0)
            is_planned = plan_file(own, file->path, &files, err);
    if (!is_planned)
        return false;
    AG_EACH (earlier, own->pending)
        plan(own, *earlier);
    AG_EACH (file, files)
        plan(own, *file);
    if (strcmp(first, log->path) != 0)
        plan(own, (ag_deletion){ag_str_of(log->path), true});
    return ag_journal_rewrite(own->journal, err); /* An append could be cut short, and leave half a plan. */
}

bool ag_delete_log(ag_deletions *deletions, const ag_log *log, ag_error *err)
{
    home *own = &deletions->homes[ag_home_of_log(deletions->options, log->path)];
    size_t first = own->pending.count;
    return plan_log(own, log, err) && finish(own, first, true, err);
}
