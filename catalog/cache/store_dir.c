#include "catalog/cache/store_dir.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/map.h"

enum { MAX_TRIES = 8 };

#define DAMAGE_FILE "damaged"

ag_directory_name ag_store_name_of(const ag_listed_log *log)
{
    ag_str directory = {log->path.ptr, (size_t)(strrchr(log->path.ptr, '/') - log->path.ptr)};
    uint64_t hash = ag_stable_hash(log->head.app_id, ag_stable_hash(directory, 0));
    if (log->head.attempt_id.ptr)
        hash = ag_stable_hash(log->head.attempt_id, hash);
    return ag_directory_name_of(log->head.app_id, hash);
}

void ag_store_dir_init(ag_store_dir *dir, const char *directory, int64_t quota)
{
    *dir = (ag_store_dir){.stores = ag_format("%s/stores", directory),
                          .drafts = ag_format("%s/drafts", directory),
                          .quota = quota,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .maintenance_lock = PTHREAD_MUTEX_INITIALIZER};
}

bool ag_store_dir_make_directories(const ag_store_dir *dir, ag_error *err)
{
    return ag_make_directory(dir->stores, err) && ag_make_directory(dir->drafts, err);
}

void ag_store_dir_free(ag_store_dir *dir)
{
    free(dir->stores);
    free(dir->drafts);
}

char *ag_store_dir_new_draft_path(const ag_store_dir *dir)
{
    return ag_format("%s/" AG_DRAFT_PREFIX "%016" PRIx64, dir->drafts, ag_random());
}

/* A sweep may take the directory in the moment before it is locked. */
bool ag_draft_directory_make(const ag_store_dir *dir, ag_draft_directory *directory, ag_error *err)
{
    *directory = (ag_draft_directory){NULL, -1};
    if (!ag_store_dir_make_directories(dir, err))
        return false;
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        char *path = ag_store_dir_new_draft_path(dir);
        bool is_made = !mkdir(path, 0700);
        if (is_made && (directory->lock = ag_lock_directory(path, LOCK_SH)) >= 0) {
            directory->path = path;
            return true;
        }
        ag_fail_errno(err, "cannot make the directory %s", path);
        free(path);
        if (!is_made)
            break;
    }
    return false;
}

void ag_draft_directory_remove(ag_draft_directory directory)
{
    if (directory.lock >= 0) {
        ag_remove_tree(directory.path);
        close(directory.lock);
    }
    free(directory.path);
}

bool ag_store_dir_is_damaged(const ag_store_dir *dir, const char *name)
{
    char *mark = ag_format("%s/%s/" DAMAGE_FILE, dir->stores, name);
    bool is_damaged = !access(mark, F_OK);
    free(mark);
    return is_damaged;
}

/* The mark goes by the descriptor, so it never hits a store that has taken this one's place. */
void ag_held_store_mark_damaged(ag_held_store *held)
{
    if (!atomic_exchange(&held->is_damaged, true))
        ag_log_message(AG_WARNING, "the store of %.*s is damaged, and will be rebuilt",
                       AG_FMT(ag_store_meta_of(held->store)->head.app_id));
    if (held->lock < 0)
        return;
    int mark = openat(held->lock, DAMAGE_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (mark >= 0)
        close(mark);
    else /* A full disk still allows a rename. */
        renameat(held->lock, AG_LABEL_FILE, held->lock, DAMAGE_FILE);
}

ag_held_store *ag_held_store_new(ag_store *store, int lock)
{
    ag_held_store *held = AG_NEW(ag_held_store);
    *held = (ag_held_store){.store = store, .lock = lock, .refcount = 1};
    return held;
}

ag_held_store *ag_held_store_retain(ag_held_store *held)
{
    held->refcount++;
    return held;
}

void ag_held_store_release(ag_held_store *held)
{
    if (!held || --held->refcount)
        return;
    ag_store_close(held->store);
    if (held->lock >= 0)
        close(held->lock);
    free(held);
}

static ag_held_store *open_at(const char *path, ag_error *err)
{
    int lock = ag_lock_directory(path, LOCK_SH);
    if (lock < 0) {
        ag_fail_errno(err, "cannot open %s", path);
        return NULL;
    }
    ag_held_store *held = ag_held_store_new(ag_store_open(path, err), lock);
    /* If the store was replaced meanwhile, it could have files of both. */
    if ((ag_is_file_at(lock, path) || ag_fail(err, AG_NOT_FOUND, "%s has just been replaced", path)) && held->store)
        return held;
    ag_held_store_release(held);
    return NULL;
}

ag_held_store *ag_store_dir_open(ag_store_dir *dir, const char *name, ag_error *err)
{
    char *path = ag_format("%s/%s", dir->stores, name);
    ag_held_store *held = NULL;
    if (ag_store_dir_is_damaged(dir, name))
        ag_fail(err, AG_CORRUPT, "a read has found damage in %s", path);
    else
        held = open_at(path, err);
    free(path);
    return held;
}

void ag_held_store_touch(const ag_held_store *held, int64_t used)
{
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {used / AG_NANOS_PER_SECOND, used % AG_NANOS_PER_SECOND}};
    if (held->lock >= 0)
        futimens(held->lock, times);
}

bool ag_store_dir_has(const ag_store_dir *dir, const char *name)
{
    char *path = ag_format("%s/%s", dir->stores, name);
    bool exists = !access(path, F_OK);
    free(path);
    return exists;
}

bool ag_store_dir_read_label(const ag_store_dir *dir, const char *name, ag_arena *arena, ag_store_label *label)
{
    ag_buf content = {0};
    ag_error err;
    bool is_read =
        ag_read_file(ag_arena_printf(arena, "%s/%s/" AG_LABEL_FILE, dir->stores, name).ptr, &content, &err) &&
        ag_value_decode(&ag_store_label_type, label, ag_arena_str(arena, ag_buf_str(&content)), arena);
    ag_buf_free(&content);
    return is_read;
}
