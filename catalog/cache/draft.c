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

enum {
    MAX_TRIES = 8,     /* of a step in which another process may get in the way */
    MIN_ROOM = 1 << 20 /* to make on a full disk */
};

struct ag_draft {
    ag_store_dir *shelf;
    ag_draft *next;
    ag_store_name name;
    ag_draft_directory directory;
    ag_replay *replay;
};

static bool start_replay(ag_draft *draft, int threads, ag_error *err)
{
    ag_store_dir *shelf = draft->shelf;
    pthread_mutex_lock(&shelf->lock);
    if (!shelf->is_cancelled) {
        draft->replay = ag_replay_start(draft->directory.path, threads);
        draft->next = shelf->writing;
        shelf->writing = draft;
        ag_counter_add(AG_COUNT_REPLAYS, 1);
    }
    pthread_mutex_unlock(&shelf->lock);
    return draft->replay || ag_fail(err, AG_UNAVAILABLE, "afterglow is stopping");
}

static void end_replay(ag_draft *draft)
{
    if (!draft->replay)
        return;
    pthread_mutex_lock(&draft->shelf->lock);
    ag_draft **link = &draft->shelf->writing;
    while (*link != draft)
        link = &(*link)->next;
    *link = draft->next;
    pthread_mutex_unlock(&draft->shelf->lock);
    ag_replay_free(draft->replay);
    draft->replay = NULL;
}

void ag_draft_discard(ag_draft *draft)
{
    if (!draft)
        return;
    end_replay(draft);
    ag_draft_directory_remove(draft->directory);
    free(draft);
}

static ag_draft *new_draft(ag_store_dir *shelf, const char *name, ag_error *err)
{
    ag_draft_directory directory;
    if (!ag_draft_directory_make(shelf, &directory, err))
        return NULL;
    ag_draft *draft = AG_NEW(ag_draft);
    *draft = (ag_draft){shelf, .directory = directory};
    snprintf(draft->name.text, sizeof draft->name.text, "%s", name);
    *err = (ag_error){0};
    return draft;
}

static ag_draft *start(ag_store_dir *shelf, const char *name, const ag_log *log, int threads, ag_error *err)
{
    ag_draft *draft = new_draft(shelf, name, err);
    if (draft && start_replay(draft, threads, err) && ag_replay_advance(draft->replay, log, err))
        return draft;
    ag_draft_discard(draft);
    return NULL;
}

/* A store is seldom as large as a quarter of its log. */
static bool has_made_room(ag_store_dir *shelf, const ag_log *log, const ag_error *err)
{
    return err->code == AG_NO_SPACE && ag_store_dir_make_room(shelf, MIN_ROOM + log->size / 4);
}

ag_draft *ag_draft_start(ag_store_dir *shelf, const char *name, const ag_log *log, int threads, ag_error *err)
{
    ag_draft *draft = start(shelf, name, log, threads, err);
    return draft || !has_made_room(shelf, log, err) ? draft : start(shelf, name, log, threads, err);
}

bool ag_draft_follow(ag_draft *draft, const ag_log *log, ag_error *err)
{
    if (ag_replay_advance(draft->replay, log, err))
        return true;
    err->code = ag_replay_can_retry(draft->replay) && ag_source_is_remote(log->path) ? AG_UNAVAILABLE : AG_IO;
    return false;
}

bool ag_draft_snapshot(ag_draft *draft, ag_held_store *held, ag_error *err)
{
    *held = (ag_held_store){ag_replay_snapshot(draft->replay, err), -1};
    return held->store;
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
    char *place = ag_format("%s/%s", draft->shelf->stores, draft->name.text);
    bool is_moved = false, is_taken = true;
    for (int tries = 0; tries < MAX_TRIES && !is_moved && is_taken; tries++) {
        is_moved = !rename(draft->directory.path, place) || ag_fail_errno(err, "cannot move a store to %s", place);
        is_taken = errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR;
        if (!is_moved && is_taken)
            ag_store_dir_retire(draft->shelf, place);
    }
    free(place);
    return is_moved;
}

/* Makes the whole store in the draft the log's own, if it is of that identity. */
static bool shelve(ag_draft *draft, const ag_listed_log *listed, int64_t identity, int64_t built, ag_held_store *held,
                   ag_error *err)
{
    /* It is opened before the move, after which another process could replace it. */
    ag_store *store = write_label(draft, listed, built, err) ? ag_store_open(draft->directory.path, err) : NULL;
    if (!store)
        return false;
    bool is_right = identity == AG_NONE || ag_store_meta_of(store)->log_identity == identity ||
                    ag_fail(err, AG_CORRUPT, "it is the store of another log");
    if (!is_right || !move_into_place(draft, err)) {
        ag_store_close(store);
        return false;
    }
    *held = (ag_held_store){store, draft->directory.lock};
    draft->directory.lock = -1;
    draft->shelf->may_exceed_quota = true;
    err->code = AG_OK;
    return true;
}

bool ag_draft_publish(ag_draft *draft, const ag_listed_log *listed, ag_held_store *held, ag_error *err)
{
    bool is_finished = ag_replay_finish(draft->replay, err);
    end_replay(draft);
    bool is_published = is_finished && shelve(draft, listed, AG_NONE, ag_now(), held, err);
    if (is_published)
        ag_shared_offer(draft->shelf, listed, *held);
    ag_draft_discard(draft);
    return is_published;
}

static bool fetch(ag_store_dir *shelf, const ag_listed_log *listed, int64_t identity, ag_held_store *held,
                  ag_error *err)
{
    ag_shared_key key = ag_shared_key_of(listed, identity);
    ag_source_entry found;
    ag_draft *draft =
        ag_shared_find(shelf, &key, &found, err) ? new_draft(shelf, ag_store_name_of(listed).text, err) : NULL;
    bool is_fetched = draft && ag_shared_download(shelf, &key, &found, draft->directory.lock, err) &&
                      shelve(draft, listed, identity, 0, held, err);
    ag_draft_discard(draft);
    if (is_fetched)
        ag_counter_add(AG_COUNT_FETCHED_BYTES, found.size);
    return is_fetched;
}

bool ag_store_dir_fetch(ag_store_dir *shelf, const ag_listed_log *listed, const ag_log *log, ag_held_store *held)
{
    if (!shelf->shared || ag_store_dir_is_damaged(shelf, ag_store_name_of(listed).text))
        return false;
    ag_error err = {0};
    int64_t start = ag_monotonic();
    if (fetch(shelf, listed, (int64_t)log->identity, held, &err)) {
        ag_counter_add(AG_COUNT_FETCHES, 1);
        ag_log_message(AG_INFO, "fetched the store of %s in %" PRId64 " ms", log->path, ag_monotonic() - start);
        return true;
    }
    ag_counter_add(err.code == AG_NOT_FOUND ? AG_COUNT_FETCH_MISSES : AG_COUNT_FETCH_FAILURES, 1);
    if (err.code != AG_NOT_FOUND)
        ag_log_message(AG_WARNING, "the shared store is of no use for %s: %s", log->path, err.message);
    return false;
}

static bool build(ag_store_dir *shelf, const ag_listed_log *listed, const ag_log *log, int threads, ag_held_store *held,
                  ag_error *err)
{
    ag_draft *draft = start(shelf, ag_store_name_of(listed).text, log, threads, err);
    return draft && ag_draft_publish(draft, listed, held, err);
}

bool ag_store_dir_build(ag_store_dir *shelf, const ag_listed_log *listed, const ag_log *log, int threads,
                        ag_held_store *held, ag_error *err)
{
    return build(shelf, listed, log, threads, held, err) ||
           (has_made_room(shelf, log, err) && build(shelf, listed, log, threads, held, err));
}

bool ag_store_dir_progress(ag_store_dir *shelf, const char *name, ag_replay_report *report)
{
    pthread_mutex_lock(&shelf->lock);
    ag_draft *draft = shelf->writing;
    while (draft && strcmp(draft->name.text, name) != 0)
        draft = draft->next;
    if (draft)
        ag_replay_progress(draft->replay, report);
    pthread_mutex_unlock(&shelf->lock);
    return draft;
}

void ag_store_dir_cancel(ag_store_dir *shelf)
{
    pthread_mutex_lock(&shelf->lock);
    shelf->is_cancelled = true;
    for (ag_draft *draft = shelf->writing; draft; draft = draft->next)
        ag_replay_cancel(draft->replay);
    pthread_mutex_unlock(&shelf->lock);
}
