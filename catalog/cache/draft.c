#include "catalog/cache/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "catalog/cache/evict.h"
#include "catalog/cache/shared.h"
#include "catalog/core/counters.h"
#include "source/traits.h"

enum { MAX_RENAMES = 8 }; /* Another process may keep taking the place. */

struct ag_draft {
    ag_store_dir *dir;
    ag_draft *next;
    ag_directory_name name;
    ag_draft_directory directory;
    ag_draft_options how;
    ag_replay *replay;
    atomic_bool has_yielded;
};

/* A thread cannot raise its priority again, so a request does not join a background replay: it takes its place. */
static bool start_replay(ag_draft *draft, ag_error *err)
{
    ag_store_dir *dir = draft->dir;
    pthread_mutex_lock(&dir->lock);
    for (ag_draft *other = dir->replaying; other; other = other->next) {
        if (other->how.yields == draft->how.yields || strcmp(other->name.text, draft->name.text) != 0)
            continue;
        (other->how.yields ? other : draft)->has_yielded = true;
        if (other->how.yields)
            ag_replay_cancel(other->replay);
    }
    if (!dir->is_cancelled && !draft->has_yielded) {
        draft->replay = draft->how.is_in_memory ? ag_replay_start_in_memory(dir->drafts)
                                                : ag_replay_start(draft->directory.path, draft->how.threads);
        draft->next = dir->replaying;
        dir->replaying = draft;
        ag_counter_add(AG_COUNT_REPLAYS, 1);
    }
    pthread_mutex_unlock(&dir->lock);
    return draft->replay || ag_fail(err, AG_UNAVAILABLE, "afterglow is stopping");
}

static void end_replay(ag_draft *draft)
{
    if (!draft->replay)
        return;
    pthread_mutex_lock(&draft->dir->lock);
    ag_draft **link = &draft->dir->replaying;
    while (*link != draft)
        link = &(*link)->next;
    *link = draft->next;
    pthread_mutex_unlock(&draft->dir->lock);
    ag_replay_free(draft->replay);
    draft->replay = NULL;
}

void ag_draft_free(ag_draft *draft)
{
    if (!draft)
        return;
    end_replay(draft);
    ag_draft_directory_remove(draft->directory);
    free(draft);
}

static ag_draft *new_draft(ag_store_dir *dir, const ag_listed_log *listed, ag_draft_options how, ag_error *err)
{
    ag_draft_directory directory = {NULL, -1};
    if (!how.is_in_memory && !ag_draft_directory_make(dir, &directory, err))
        return NULL;
    ag_draft *draft = AG_NEW(ag_draft);
    *draft = (ag_draft){.dir = dir, .name = ag_store_name_of(listed), .directory = directory, .how = how};
    *err = (ag_error){0};
    return draft;
}

ag_draft *ag_draft_start(ag_store_dir *dir, const ag_listed_log *listed, const ag_log *log, ag_draft_options how,
                         ag_error *err)
{
    ag_draft *draft = new_draft(dir, listed, how, err);
    if (draft && start_replay(draft, err) && ag_replay_advance(draft->replay, log, err))
        return draft;
    if (draft && draft->has_yielded)
        ag_fail(err, AG_CONFLICT, "a request is replaying %s", log->path);
    ag_draft_free(draft);
    return NULL;
}

bool ag_draft_follow(ag_draft *draft, const ag_log *log, ag_error *err)
{
    if (ag_replay_advance(draft->replay, log, err))
        return true;
    err->code =
        ag_replay_can_retry(draft->replay) && ag_source_traits_of(log->path).has_outages ? AG_UNAVAILABLE : AG_IO;
    return false;
}

size_t ag_draft_memory(const ag_draft *draft)
{
    return ag_replay_memory(draft->replay);
}

ag_held_store *ag_draft_snapshot(ag_draft *draft, ag_error *err)
{
    ag_store *snapshot = ag_replay_snapshot(draft->replay, err);
    return snapshot ? ag_held_store_new(snapshot, -1) : NULL;
}

/* It is not synced: a store that has lost its label still serves. */
static bool write_label(const ag_draft *draft, const ag_listed_log *listed, int64_t built, ag_error *err)
{
    ag_store_label label = {listed->head.app_id, listed->head.attempt_id, listed->path, listed->inner, built};
    ag_buf encoded = {0};
    ag_value_encode(&ag_store_label_type, &label, &encoded);
    int file = openat(draft->directory.lock, AG_LABEL_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool is_written = (file >= 0 && ag_write_all(file, ag_buf_str(&encoded))) ||
                      ag_fail_errno(err, "cannot write in %s", draft->directory.path);
    if (file >= 0)
        close(file);
    ag_buf_free(&encoded);
    return is_written;
}

/* Readers of the store that it replaces have its files open, and a sweep removes it after them. */
static bool move_into_place(ag_draft *draft, ag_error *err)
{
    char *place = ag_format("%s/%s", draft->dir->stores, draft->name.text);
    bool is_moved = false, is_taken = true;
    for (int tries = 0; tries < MAX_RENAMES && !is_moved && is_taken; tries++) {
        is_moved = !rename(draft->directory.path, place) || ag_fail_errno(err, "cannot move a store to %s", place);
        is_taken = errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR;
        if (!is_moved && is_taken)
            ag_store_dir_retire(draft->dir, place);
    }
    free(place);
    return is_moved;
}

/* Makes the finished store in the draft the log's own. Unless `identity` is AG_NONE, the store must have it. */
static ag_held_store *install(ag_draft *draft, const ag_listed_log *listed, int64_t identity, int64_t built,
                              ag_error *err)
{
    /* It is opened before the move, after which another process could replace it. */
    ag_store *store = write_label(draft, listed, built, err) ? ag_store_open(draft->directory.path, err) : NULL;
    if (!store)
        return NULL;
    bool is_right = identity == AG_NONE || ag_store_meta_of(store)->log_identity == identity ||
                    ag_fail(err, AG_CORRUPT, "it is the store of another log");
    if (is_right && draft->how.is_temporary) /* Its files stay open when the draft is removed. */
        return ag_held_store_new(store, -1);
    if (!is_right || !move_into_place(draft, err)) {
        ag_store_close(store);
        return NULL;
    }
    ag_held_store *held = ag_held_store_new(store, draft->directory.lock);
    draft->directory.lock = -1;
    draft->dir->may_exceed_quota = true;
    err->code = AG_OK;
    return held;
}

ag_held_store *ag_draft_publish(ag_draft *draft, const ag_listed_log *listed, ag_error *err)
{
    bool is_finished = ag_replay_finish(draft->replay, err);
    end_replay(draft);
    ag_held_store *held = is_finished ? install(draft, listed, AG_NONE, ag_now(), err) : NULL;
    if (held)
        ag_shared_offer(draft->dir, listed, held);
    return held;
}

ag_held_store *ag_store_dir_fetch(ag_store_dir *dir, const ag_listed_log *listed, const ag_log *log, bool is_temporary)
{
    if (ag_store_dir_is_damaged(dir, ag_store_name_of(listed).text))
        return NULL;
    int64_t start = ag_monotonic(), identity = (int64_t)log->identity;
    ag_shared_key key = ag_shared_key_of(listed, identity);
    ag_source_entry found;
    ag_error err = {0};
    ag_held_store *held = NULL;
    ag_draft *draft = ag_shared_find(dir, &key, &found, &err)
                          ? new_draft(dir, listed, (ag_draft_options){.is_temporary = is_temporary}, &err)
                          : NULL;
    if (draft && ag_shared_download(dir, &key, &found, draft->directory.lock, &err))
        held = install(draft, listed, identity, 0, &err);
    ag_draft_free(draft);
    ag_counter_add(held                       ? AG_COUNT_FETCHES
                   : err.code == AG_NOT_FOUND ? AG_COUNT_FETCH_MISSES
                                              : AG_COUNT_FETCH_FAILURES,
                   1);
    if (held) {
        ag_counter_add(AG_COUNT_FETCHED_BYTES, found.size);
        ag_log_message(AG_INFO, "fetched the store of %s in %" PRId64 " ms", log->path, ag_monotonic() - start);
    } else if (err.code != AG_NOT_FOUND)
        ag_log_message(AG_WARNING, "the shared store is of no use for %s: %s", log->path, err.message);
    return held;
}

bool ag_store_dir_progress(ag_store_dir *dir, const char *name, ag_replay_report *report)
{
    pthread_mutex_lock(&dir->lock);
    ag_draft *draft = dir->replaying;
    while (draft && (draft->how.is_temporary || strcmp(draft->name.text, name) != 0))
        draft = draft->next;
    if (draft)
        ag_replay_progress(draft->replay, report);
    pthread_mutex_unlock(&dir->lock);
    return draft;
}

void ag_store_dir_cancel(ag_store_dir *dir)
{
    pthread_mutex_lock(&dir->lock);
    dir->is_cancelled = true;
    for (ag_draft *draft = dir->replaying; draft; draft = draft->next)
        ag_replay_cancel(draft->replay);
    pthread_mutex_unlock(&dir->lock);
}
