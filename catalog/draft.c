#include "catalog/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "catalog/counters.h"
#include "catalog/tidy.h"

enum {
    MOST_TRIES = 8,      /* of a step in which another process may get in the way */
    LEAST_ROOM = 1 << 20 /* to make on a full disk */
};

struct ag_draft {
    ag_shelf *shelf;
    ag_draft *next;
    ag_store_name name;
    char *path;
    int lock;
    ag_replay *replay;
};

/* A sweep may take the directory in the moment before it is locked. */
static bool make_directory(ag_draft *draft, ag_error *err)
{
    if (!ag_shelf_make_directories(draft->shelf, err))
        return false;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        free(draft->path);
        draft->path = ag_shelf_new_draft_path(draft->shelf);
        if (mkdir(draft->path, 0700))
            break;
        if ((draft->lock = ag_lock_directory(draft->path, LOCK_SH)) >= 0)
            return true;
    }
    return ag_fail_errno(err, "cannot make the directory %s", draft->path);
}

static bool start_replay(ag_draft *draft, int threads, ag_error *err)
{
    ag_shelf *shelf = draft->shelf;
    pthread_mutex_lock(&shelf->lock);
    if (!shelf->is_cancelled) {
        draft->replay = ag_replay_start(draft->path, threads);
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
    if (draft->lock >= 0) {
        ag_remove_tree(draft->path);
        close(draft->lock);
    }
    free(draft->path);
    free(draft);
}

static ag_draft *start(ag_shelf *shelf, const char *name, const ag_log *log, int threads, ag_error *err)
{
    ag_draft *draft = AG_NEW(ag_draft);
    *draft = (ag_draft){shelf, .lock = -1};
    snprintf(draft->name.text, sizeof draft->name.text, "%s", name);
    *err = (ag_error){0};
    if (make_directory(draft, err) && start_replay(draft, threads, err) && ag_replay_advance(draft->replay, log, err))
        return draft;
    ag_draft_discard(draft);
    return NULL;
}

/* A store is seldom as large as a quarter of its log. */
static bool has_made_room(ag_shelf *shelf, const ag_log *log, const ag_error *err)
{
    return err->code == AG_NO_SPACE && ag_shelf_make_room(shelf, LEAST_ROOM + log->size / 4);
}

ag_draft *ag_draft_start(ag_shelf *shelf, const char *name, const ag_log *log, int threads, ag_error *err)
{
    ag_draft *draft = start(shelf, name, log, threads, err);
    return draft || !has_made_room(shelf, log, err) ? draft : start(shelf, name, log, threads, err);
}

bool ag_draft_follow(ag_draft *draft, const ag_log *log)
{
    ag_error err = {0};
    return ag_replay_can_follow(draft->replay, log) && ag_replay_advance(draft->replay, log, &err);
}

bool ag_draft_snapshot(ag_draft *draft, ag_held_store *held, ag_error *err)
{
    *held = (ag_held_store){ag_replay_snapshot(draft->replay, err), -1};
    return held->store;
}

/* It is not synced: a store that has lost its label still serves. */
static bool write_label(const ag_draft *draft, const ag_listed_log *listed, ag_error *err)
{
    ag_store_label label = {listed->head.app_id, listed->head.attempt_id, listed->path, listed->inner, ag_now()};
    ag_buf encoded = {0};
    ag_value_encode(&ag_store_label_type, &label, &encoded);
    int file = openat(draft->lock, AG_LABEL_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool is_written = (file >= 0 && ag_write_all(file, ag_buf_str(&encoded))) ||
                      ag_fail_errno(err, "cannot write in %s", draft->path);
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
    for (int tries = 0; tries < MOST_TRIES && !is_moved && is_taken; tries++) {
        is_moved = !rename(draft->path, place) || ag_fail_errno(err, "cannot move a store to %s", place);
        is_taken = errno == ENOTEMPTY || errno == EEXIST || errno == ENOTDIR;
        if (!is_moved && is_taken)
            ag_shelf_retire(draft->shelf, place);
    }
    free(place);
    return is_moved;
}

bool ag_draft_publish(ag_draft *draft, const ag_listed_log *listed, ag_held_store *held, ag_error *err)
{
    bool is_finished = ag_replay_finish(draft->replay, err);
    end_replay(draft);
    /* It is opened before the move, after which another process could replace it. */
    ag_store *store = is_finished && write_label(draft, listed, err) ? ag_store_open(draft->path, err) : NULL;
    bool is_published = store && move_into_place(draft, err);
    if (is_published) {
        *held = (ag_held_store){store, draft->lock};
        draft->lock = -1;
        draft->shelf->may_exceed_quota = true;
        err->code = AG_OK;
    } else
        ag_store_close(store);
    ag_draft_discard(draft);
    return is_published;
}

static bool build(ag_shelf *shelf, const ag_listed_log *listed, const ag_log *log, int threads, ag_held_store *held,
                  ag_error *err)
{
    ag_draft *draft = start(shelf, ag_store_name_of(listed).text, log, threads, err);
    return draft && ag_draft_publish(draft, listed, held, err);
}

bool ag_shelf_build(ag_shelf *shelf, const ag_listed_log *listed, const ag_log *log, int threads, ag_held_store *held,
                    ag_error *err)
{
    return build(shelf, listed, log, threads, held, err) ||
           (has_made_room(shelf, log, err) && build(shelf, listed, log, threads, held, err));
}

bool ag_shelf_progress(ag_shelf *shelf, const char *name, ag_replay_report *report)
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

void ag_shelf_cancel(ag_shelf *shelf)
{
    pthread_mutex_lock(&shelf->lock);
    shelf->is_cancelled = true;
    for (ag_draft *draft = shelf->writing; draft; draft = draft->next)
        ag_replay_cancel(draft->replay);
    pthread_mutex_unlock(&shelf->lock);
}
