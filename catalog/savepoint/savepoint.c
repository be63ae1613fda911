#include "catalog/savepoint/savepoint.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/files.h"
#include "catalog/core/directories.h"
#include "catalog/savepoint/copy.h"
#include "catalog/savepoint/directory.h"
#include "catalog/savepoint/manifest.h"
#include "source/traits.h"

static const char *manifest_path(const char *directory, ag_arena *arena)
{
    return ag_arena_printf(arena, "%s/manifest", directory).ptr;
}

static const char *copy_path(const char *directory, size_t index, ag_arena *arena)
{
    return ag_arena_printf(arena, "%s/" AG_SAVEPOINT_LOGS "/%zu" AG_SAVED_LOG_SUFFIX, directory, index + 1).ptr;
}

/* Anything but a plain file of that name is damage. */
static bool size_of(const char *path, int64_t *size, ag_error *err)
{
    ag_source_entry entry;
    bool is_there = ag_source_stat(path, &entry, err);
    if (is_there ? entry.is_directory : err->code == AG_NOT_FOUND)
        return ag_fail(err, AG_CORRUPT, "its file \"%s\" is missing", strrchr(path, '/') + 1);
    *size = is_there ? entry.size : 0;
    return is_there;
}

static bool load_manifest(const ag_savepoint_place *place, ag_arena *arena, ag_manifest *manifest, ag_error *err)
{
    const char *path = manifest_path(place->path, arena);
    int64_t size = 0;
    if (!size_of(path, &size, err))
        return false;
    if (size > AG_MAX_MANIFEST)
        return ag_fail(err, AG_CORRUPT, "its manifest has more than %d bytes", AG_MAX_MANIFEST);
    ag_buf text = {0};
    bool is_read = ag_read_file(path, &text, err) && ag_manifest_read(ag_buf_str(&text), arena, manifest, err);
    ag_buf_free(&text);
    return is_read && (!strcmp(ag_savepoint_key(manifest->app_id, arena), place->key) ||
                       ag_fail(err, AG_CORRUPT, "it lies in the directory of another application"));
}

static bool check_size(const char *path, const ag_manifest_attempt *attempt, ag_error *err)
{
    int64_t size = 0;
    return size_of(path, &size, err) &&
           (size == attempt->size || ag_fail(err, AG_CORRUPT, "%s has %" PRId64 " bytes instead of %" PRId64,
                                             strrchr(path, '/') + 1, size, attempt->size));
}

static bool check_copies(const ag_savepoints *savepoints, const ag_savepoint_place *place, const ag_manifest *manifest,
                         bool reads_all, ag_error *err)
{
    bool is_restored = ag_place_is_restored(place);
    for (size_t i = 0; i < manifest->attempts.count; i++) {
        const ag_manifest_attempt *attempt = &manifest->attempts.items[i];
        const char *path = copy_path(place->path, i, savepoints->arena);
        if (!check_size(path, attempt, err))
            return false;
        if (reads_all ? !ag_copy_verify(path, attempt, savepoints->is_cancelled, err)
                      : is_restored && !ag_copy_verify_cached(path, attempt, savepoints->is_cancelled, err))
            return false;
    }
    return true;
}

static ag_savepoint describe(const ag_savepoint_place *place, const ag_manifest *manifest, ag_arena *arena)
{
    ag_savepoint savepoint = {.id = ag_str_of(place->id),
                              .app_id = manifest->app_id,
                              .state = ag_place_is_restored(place) ? AG_SAVEPOINT_RESTORED : AG_SAVEPOINT_SAVED,
                              .created = manifest->created,
                              .creator = manifest->creator,
                              .note = manifest->note};
    AG_EACH (attempt, manifest->attempts) {
        ag_log_head head = {.app_id = manifest->app_id,
                            .attempt_id = attempt->attempt_id,
                            .name = attempt->name,
                            .user = attempt->user,
                            .spark_version = attempt->spark_version,
                            .start_time = attempt->start_time,
                            .acls = attempt->acls};
        AG_APPEND(arena, savepoint.attempts,
                  (ag_saved_attempt){head, attempt->modified, attempt->completed, attempt->log_size});
        savepoint.size += attempt->size;
    }
    return savepoint;
}

/* A problem goes into the savepoint's state, and into *err. */
static ag_savepoint inspect(const ag_savepoints *savepoints, const ag_savepoint_place *place, bool reads_all,
                            ag_manifest *manifest, ag_error *err)
{
    ag_arena *arena = savepoints->arena;
    *err = (ag_error){0};
    *manifest = (ag_manifest){0};
    if (load_manifest(place, arena, manifest, err))
        check_copies(savepoints, place, manifest, reads_all, err);
    else
        *manifest = (ag_manifest){{place->key, strcspn(place->key, ".")}, AG_NONE};
    ag_savepoint savepoint = describe(place, manifest, arena);
    if (err->code) {
        savepoint.state = err->code == AG_CONFLICT ? AG_SAVEPOINT_NEWER : AG_SAVEPOINT_DAMAGED;
        savepoint.problem = ag_arena_str(arena, ag_str_of(err->message));
    }
    return savepoint;
}

bool ag_savepoints_list(const ag_savepoints *savepoints, ag_str app_id, bool reads_all, ag_savepoint_list *list,
                        ag_error *err)
{
    ag_savepoint_places places;
    *list = (ag_savepoint_list){0};
    if (!ag_savepoint_places_of(savepoints->options->savepoint_homes, app_id, savepoints->arena, &places, err))
        return false;
    AG_EACH (place, places) {
        ag_manifest manifest;
        ag_error problem;
        ag_savepoint savepoint = inspect(savepoints, place, reads_all, &manifest, &problem);
        savepoint.app_id = ag_str_or(app_id, savepoint.app_id);
        if (!problem.code || ag_source_stat(place->path, &(ag_source_entry){0}, &problem)) /* It still exists. */
            AG_APPEND(savepoints->arena, *list, savepoint);
    }
    return true;
}

static const char *describe_failure(const ag_error *err)
{
    return err->code == AG_CONFLICT  ? "needs a newer afterglow"
           : err->code == AG_CORRUPT ? "is damaged"
                                     : "cannot be read";
}

/* Anyone who asks for the application may see this message, so it names no path. */
static bool refuse_to_serve(const ag_savepoint_place *place, ag_error *err)
{
    return ag_fail(err, err->code == AG_CONFLICT ? AG_CORRUPT : err->code, "the restored savepoint %s %s: %s",
                   place->id, describe_failure(err), err->message);
}

bool ag_savepoint_check_copy(const char *path, bool may_use_cache, ag_error *err)
{
    if (!ag_source_traits_of(path).is_file_system || !ag_str_ends(ag_str_of(path), AG_SAVED_LOG_SUFFIX))
        return true;
    ag_arena arena = {0};
    ag_savepoint_place place;
    ag_manifest manifest = {0};
    bool is_sound = !ag_place_of_copy(path, &arena, &place) || load_manifest(&place, &arena, &manifest, err);
    for (size_t i = 0; is_sound && i < manifest.attempts.count; i++)
        if (!strcmp(path, copy_path(place.path, i, &arena)))
            is_sound =
                check_size(path, &manifest.attempts.items[i], err) &&
                (may_use_cache ? ag_copy_verify_cached : ag_copy_verify)(path, &manifest.attempts.items[i], NULL, err);
    if (!is_sound && !ag_source_stat(place.path, &(ag_source_entry){0}, &(ag_error){0}))
        ag_fail(err, AG_NOT_FOUND, "the savepoint %s has been disposed of", place.id);
    else if (!is_sound)
        refuse_to_serve(&place, err);
    ag_arena_free(&arena);
    return is_sound;
}

bool ag_savepoint_check_restored(const ag_catalog_options *options, ag_str app_id, ag_error *err)
{
    ag_arena arena = {0};
    ag_savepoint_places places;
    bool is_sound = true;
    ag_savepoint_places_of(options->savepoint_homes, app_id, &arena, &places, &(ag_error){0});
    AG_EACH (place, places) {
        ag_manifest manifest;
        ag_error problem = {0};
        if (ag_place_is_restored(place))
            inspect(&(ag_savepoints){options, &arena}, place, false, &manifest, &problem);
        if (problem.code == AG_CORRUPT) {
            *err = problem;
            is_sound = refuse_to_serve(place, err);
        }
    }
    ag_arena_free(&arena);
    return is_sound;
}

/* A savepoint goes beside the application's others, or else into the home of its log's directory. */
static const char *choose_home(const ag_catalog_options *options, ag_savepoint_places others, const ag_log *log)
{
    return others.count ? others.items->home : options->savepoint_homes.items[ag_home_of_log(options, log->path)];
}

static bool write_draft(const ag_savepoints *savepoints, const char *directory, const ag_log_to_save *logs,
                        ag_manifest *manifest, ag_error *err)
{
    ag_arena *arena = savepoints->arena;
    for (size_t i = 0; i < manifest->attempts.count; i++) {
        ag_manifest_attempt *attempt = &manifest->attempts.items[i];
        if (!ag_copy_log(&logs[i].log, manifest->app_id, copy_path(directory, i, arena), savepoints->is_cancelled,
                         arena, attempt, err))
            return false;
        attempt->completed = logs[i].is_complete;
    }
    ag_buf text = {0};
    ag_manifest_write(manifest, &text);
    bool is_written = text.len <= AG_MAX_MANIFEST
                          ? ag_replace_file(manifest_path(directory, arena), ag_buf_str(&text), err)
                          : ag_fail(err, AG_CORRUPT, "the manifest would have more than %d bytes", AG_MAX_MANIFEST);
    ag_buf_free(&text);
    return is_written;
}

bool ag_savepoint_make(const ag_savepoints *savepoints, ag_savepoint_request request, const ag_log_to_save *logs,
                       size_t count, ag_savepoint *made, ag_error *err)
{
    ag_arena *arena = savepoints->arena;
    ag_paths homes = savepoints->options->savepoint_homes;
    ag_savepoint_places others;
    if (!homes.count)
        return ag_fail(err, AG_BAD_REQUEST, "a single log has no data directory to keep a savepoint in");
    if (request.note.len > AG_MAX_NOTE)
        return ag_fail(err, AG_BAD_REQUEST, "the note has more than %d bytes", AG_MAX_NOTE);
    if (!ag_savepoint_places_of(homes, request.app_id, arena, &others, err))
        return false;
    ag_manifest manifest = {request.app_id, ag_now(), request.creator, request.note,
                            .attempts = {AG_ARENA_NEW(arena, ag_manifest_attempt, count), count}};
    ag_savepoint_draft draft;
    ag_savepoint_place place;
    bool is_made = ag_savepoint_draft_begin(&draft, choose_home(savepoints->options, others, &logs->log), arena, err) &&
                   write_draft(savepoints, draft.path, logs, &manifest, err) &&
                   ag_savepoint_draft_publish(&draft, request.app_id, manifest.created, arena, &place, err);
    ag_savepoint_draft_end(&draft);
    if (is_made)
        *made = describe(&place, &manifest, arena);
    return is_made;
}

static const ag_savepoint_place *choose_place(ag_savepoint_places places, ag_str app_id, ag_str id, ag_error *err)
{
    AG_EACH (place, places)
        if (!id.ptr || ag_str_is(id, place->id))
            return place;
    ag_fail(err, AG_NOT_FOUND, "%.*s has no savepoint%s%.*s", AG_FMT(app_id), id.ptr ? " " : "", AG_FMT(id));
    return NULL;
}

static bool refuse(const ag_savepoint_place *place, ag_error *err)
{
    return ag_fail(err, err->code, "the savepoint %s %s: %s", place->path, describe_failure(err), err->message);
}

bool ag_savepoint_restore(const ag_savepoints *savepoints, ag_str app_id, ag_str id, ag_savepoint *restored,
                          ag_error *err)
{
    ag_arena *arena = savepoints->arena;
    ag_savepoint_places places;
    ag_manifest manifest;
    if (!ag_savepoint_places_of(savepoints->options->savepoint_homes, app_id, arena, &places, err))
        return false;
    const ag_savepoint_place *chosen = choose_place(places, app_id, id, err);
    if (!chosen)
        return false;
    *restored = inspect(savepoints, chosen, true, &manifest, err);
    if (err->code)
        return refuse(chosen, err);
    for (size_t i = 0; i < manifest.attempts.count; i++)
        ag_copy_set_time(copy_path(chosen->path, i, arena), &manifest.attempts.items[i]);
    if (!ag_place_restore(chosen, arena, err))
        return false;
    restored->state = AG_SAVEPOINT_RESTORED;
    AG_EACH (other, places)
        if (other->home != chosen->home && !ag_place_withdraw(other, arena, err))
            return false;
    return true;
}

static bool is_among(ag_str_list ids, const char *id)
{
    AG_EACH (other, ids)
        if (ag_str_is(*other, id))
            return true;
    return false;
}

bool ag_savepoints_dispose(const ag_savepoints *savepoints, ag_str app_id, ag_str_list ids, ag_savepoint_list *disposed,
                           ag_error *err)
{
    ag_arena *arena = savepoints->arena;
    ag_savepoint_places places, chosen = {0};
    *disposed = (ag_savepoint_list){0};
    if (!ag_savepoint_places_of(savepoints->options->savepoint_homes, app_id, arena, &places, err))
        return false;
    AG_EACH (id, ids)
        if (!choose_place(places, app_id, *id, err))
            return false;
    AG_EACH (place, places) {
        if (!is_among(ids, place->id))
            continue;
        ag_manifest manifest;
        ag_savepoint savepoint = inspect(savepoints, place, false, &manifest, err);
        if (savepoint.state == AG_SAVEPOINT_NEWER)
            return refuse(place, err);
        savepoint.state = AG_SAVEPOINT_DISPOSED;
        AG_APPEND(arena, *disposed, savepoint);
        AG_APPEND(arena, chosen, *place);
    }
    err->code = AG_OK;
    AG_EACH (place, chosen)
        if (!ag_place_remove(place, arena, err))
            return false;
    return true;
}
