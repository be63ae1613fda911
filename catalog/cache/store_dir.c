#include "catalog/cache/store_dir.h"

#include <ctype.h>
#include <errno.h>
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

enum { MAX_ID_LENGTH = 64, HASH_LENGTH = 16, MAX_TRIES = 8 };

#define DAMAGE_FILE "damaged"

ag_store_name ag_store_name_of(const ag_listed_log *log)
{
    ag_store_name name;
    ag_str id = ag_str_head(log->head.app_id, MAX_ID_LENGTH);
    for (size_t i = 0; i < id.len; i++)
        name.text[i] = isalnum((unsigned char)id.ptr[i]) || id.ptr[i] == '-' ? id.ptr[i] : '_';
    ag_str directory = {log->path.ptr, (size_t)(strrchr(log->path.ptr, '/') - log->path.ptr)};
    uint64_t hash = ag_stable_hash(log->head.app_id, ag_stable_hash(directory, 0));
    if (log->head.attempt_id.ptr)
        hash = ag_stable_hash(log->head.attempt_id, hash);
    snprintf(name.text + id.len, sizeof name.text - id.len, ".%0*" PRIx64, HASH_LENGTH, hash);
    return name;
}

bool ag_is_store_name(const char *text)
{
    const char *dot = strchr(text, '.');
    return dot && dot - text <= MAX_ID_LENGTH && strspn(dot + 1, "0123456789abcdef") == HASH_LENGTH &&
           !dot[HASH_LENGTH + 1];
}

void ag_store_dir_init(ag_store_dir *shelf, const char *directory, int64_t quota)
{
    *shelf = (ag_store_dir){.stores = ag_format("%s/stores", directory),
                            .drafts = ag_format("%s/drafts", directory),
                            .quota = quota,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .tidying = PTHREAD_MUTEX_INITIALIZER};
}

bool ag_store_dir_make_directories(const ag_store_dir *shelf, ag_error *err)
{
    return ag_make_directory(shelf->stores, err) && ag_make_directory(shelf->drafts, err);
}

void ag_store_dir_free(ag_store_dir *shelf)
{
    free(shelf->stores);
    free(shelf->drafts);
}

int ag_lock_directory(const char *path, int how)
{
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return -1;
    int cause = TEMP_FAILURE_RETRY(flock(lock, how)) ? errno : ag_is_file_at(lock, path) ? 0 : ENOENT;
    if (!cause)
        return lock;
    close(lock);
    errno = cause;
    return -1;
}

char *ag_store_dir_new_draft_path(const ag_store_dir *shelf)
{
    return ag_format("%s/" AG_DRAFT_PREFIX "%016" PRIx64, shelf->drafts, ag_random());
}

/* A sweep may take the directory in the moment before it is locked. */
bool ag_draft_directory_make(const ag_store_dir *shelf, ag_draft_directory *directory, ag_error *err)
{
    *directory = (ag_draft_directory){NULL, -1};
    if (!ag_store_dir_make_directories(shelf, err))
        return false;
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        char *path = ag_store_dir_new_draft_path(shelf);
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

static bool is_marked_damaged(const char *path)
{
    char *mark = ag_format("%s/" DAMAGE_FILE, path);
    bool is_marked = !access(mark, F_OK);
    free(mark);
    return is_marked;
}

bool ag_store_dir_is_damaged(const ag_store_dir *shelf, const char *name)
{
    char *path = ag_format("%s/%s", shelf->stores, name);
    bool is_damaged = is_marked_damaged(path);
    free(path);
    return is_damaged;
}

/* It goes by the descriptor, so it never hits a store that has taken this one's place. */
void ag_held_store_mark_damaged(ag_held_store held)
{
    if (held.lock < 0)
        return;
    int mark = openat(held.lock, DAMAGE_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (mark >= 0)
        close(mark);
    else /* A full disk still allows a rename. */
        renameat(held.lock, AG_LABEL_FILE, held.lock, DAMAGE_FILE);
}

static bool open_at(const char *path, ag_held_store *held, ag_error *err)
{
    if (is_marked_damaged(path))
        return ag_fail(err, AG_CORRUPT, "a read has found damage in %s", path);
    *held = (ag_held_store){NULL, ag_lock_directory(path, LOCK_SH)};
    if (held->lock < 0)
        return ag_fail_errno(err, "cannot open %s", path);
    held->store = ag_store_open(path, err);
    /* Were it replaced meanwhile, its files could be some of each. */
    bool is_in_place = ag_is_file_at(held->lock, path);
    if (held->store && is_in_place)
        return true;
    ag_held_store_close(*held);
    return is_in_place ? false : ag_fail(err, AG_NOT_FOUND, "%s has just been replaced", path);
}

bool ag_store_dir_open(ag_store_dir *shelf, const char *name, ag_held_store *held, ag_error *err)
{
    char *path = ag_format("%s/%s", shelf->stores, name);
    bool is_open = open_at(path, held, err);
    free(path);
    return is_open;
}

bool ag_store_dir_open_current(ag_store_dir *shelf, const char *name, const ag_log *log, ag_held_store *held)
{
    ag_error err = {0};
    if (!ag_store_dir_open(shelf, name, held, &err)) {
        if (err.code != AG_NOT_FOUND)
            ag_log_message(AG_WARNING, "%s needs a new store: %s", log->path, err.message);
        return false;
    }
    if (ag_store_meta_of(held->store)->log_identity == (int64_t)log->identity)
        return true;
    ag_held_store_close(*held);
    return false;
}

void ag_held_store_touch(ag_held_store held, int64_t used)
{
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {used / AG_NANOS_PER_SECOND, used % AG_NANOS_PER_SECOND}};
    if (held.lock >= 0)
        futimens(held.lock, times);
}

void ag_held_store_close(ag_held_store held)
{
    ag_store_close(held.store);
    if (held.lock >= 0)
        close(held.lock);
}

bool ag_store_dir_has(const ag_store_dir *shelf, const char *name)
{
    char *path = ag_format("%s/%s", shelf->stores, name);
    bool exists = !access(path, F_OK);
    free(path);
    return exists;
}

bool ag_store_dir_read_label(const ag_store_dir *shelf, const char *name, ag_arena *arena, ag_store_label *label)
{
    ag_buf content = {0};
    ag_error err;
    bool is_read =
        ag_read_file(ag_arena_printf(arena, "%s/%s/" AG_LABEL_FILE, shelf->stores, name).ptr, &content, &err) &&
        ag_value_decode(&ag_store_label_type, label, ag_arena_str(arena, ag_buf_str(&content)), arena);
    ag_buf_free(&content);
    return is_read;
}
