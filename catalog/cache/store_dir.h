/* The store directory, which several processes may share. Any thread may call these.
 *
 *   stores/NAME/        a finished store and its label; the directory's time is that of its last use
 *   drafts/draft-HEX/   a store that is being written, or one that has been replaced and is still being read
 *
 * Whoever reads or writes a directory holds a shared flock on it, and whoever removes one needs the exclusive lock.
 * A store enters and leaves stores/ by rename, so what a killed process leaves is whole, or else an unlocked draft. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "catalog/core/directories.h"
#include "replay/replay.h"
#include "schemas/listing.h"

/* The name has a hash of the id, the attempt and the log's directory, so it survives a renaming of the log. */
ag_directory_name ag_store_name_of(const ag_listed_log *log);

typedef struct ag_draft ag_draft;
typedef struct ag_shared ag_shared;

typedef struct {
    char *stores, *drafts;
    int64_t quota;     /* 0 means no limit. */
    ag_shared *shared; /* NULL without a shared store */

    /* If set, eviction first asks this process to close the store, if nobody is reading it. */
    void (*close_store)(void *context, const char *name);
    void *context;

    pthread_mutex_t lock;
    ag_draft *replaying; /* These drafts have a replay. */
    bool is_cancelled;

    pthread_mutex_t maintenance_lock;
    atomic_bool may_exceed_quota;
    int64_t listed_time; /* stores/ had this time at the last trim. */
    int64_t next_trim, next_sweep;
} ag_store_dir;

void ag_store_dir_init(ag_store_dir *dir, const char *directory, int64_t quota);
bool ag_store_dir_make_directories(const ag_store_dir *dir, ag_error *err);
void ag_store_dir_free(ag_store_dir *dir);

/* An open store with a reference count. Its lock keeps it from eviction. A snapshot of a draft has the lock -1. */
typedef struct ag_held_store {
    ag_store *store;
    int lock;
    atomic_int refcount;
    atomic_bool is_damaged;
} ag_held_store;

ag_held_store *ag_held_store_new(ag_store *store, int lock); /* This takes ownership of both. */
ag_held_store *ag_held_store_retain(ag_held_store *held);
void ag_held_store_release(ag_held_store *held); /* accepts NULL */

/* Returns NULL with AG_NOT_FOUND if there is no such store, and with AG_CORRUPT if it must be rebuilt. */
ag_held_store *ag_store_dir_open(ag_store_dir *dir, const char *name, ag_error *err);

/* Sets the order of eviction. The time is in nanoseconds, as several stores may be used within a millisecond. */
void ag_held_store_touch(const ag_held_store *held, int64_t used);

/* Retires a store in which a read has found damage. No process opens it again, and its successor is replayed, not
 * fetched, since the shared store may have a copy of it. */
void ag_held_store_mark_damaged(ag_held_store *held);
bool ag_store_dir_is_damaged(const ag_store_dir *dir, const char *name);

bool ag_store_dir_has(const ag_store_dir *dir, const char *name);
bool ag_store_dir_read_label(const ag_store_dir *dir, const char *name, ag_arena *arena, ag_store_label *label);

/* The rest is for the other files of this folder. */

#define AG_DRAFT_PREFIX "draft-"
#define AG_LABEL_FILE "label"

char *ag_store_dir_new_draft_path(const ag_store_dir *dir); /* the caller frees it */

/* A new directory in drafts/, which its lock keeps from being swept. */
typedef struct {
    char *path;
    int lock;
} ag_draft_directory;

bool ag_draft_directory_make(const ag_store_dir *dir, ag_draft_directory *directory, ag_error *err);
void ag_draft_directory_remove(ag_draft_directory directory); /* Without a lock, this only frees the path. */
