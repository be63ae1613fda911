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

#include "replay/replay.h"
#include "schemas/listing.h"

/* The application's id, made safe, and a hash of id, attempt and log directory. It survives a log's renaming. */
typedef struct {
    char text[96];
} ag_store_name;

ag_store_name ag_store_name_of(const ag_listed_log *log);
bool ag_is_store_name(const char *text);

typedef struct ag_draft ag_draft;
typedef struct ag_shared ag_shared;

typedef struct {
    char *stores, *drafts;
    int64_t quota;     /* 0: none, as for `store gc` without --quota */
    ag_shared *shared; /* NULL without a shared store */

    /* If set, eviction first asks this process to let go of the store, should nobody be reading it. */
    void (*let_go)(void *context, const char *name);
    void *context;

    pthread_mutex_t lock;
    ag_draft *writing;
    bool is_cancelled;

    pthread_mutex_t tidying;
    atomic_bool may_exceed_quota;
    int64_t surveyed_time; /* of stores/, at the last survey */
    int64_t next_survey, next_sweep;
} ag_store_dir;

void ag_store_dir_init(ag_store_dir *shelf, const char *directory, int64_t quota);
bool ag_store_dir_make_directories(const ag_store_dir *shelf, ag_error *err);
void ag_store_dir_free(ag_store_dir *shelf);

/* An open store, safe from eviction. A snapshot of a draft has no lock. */
typedef struct {
    ag_store *store;
    int lock;
} ag_held_store;

/* Fails with AG_NOT_FOUND if there is none, and with AG_CORRUPT if it must be rebuilt. */
bool ag_store_dir_open(ag_store_dir *shelf, const char *name, ag_held_store *held, ag_error *err);

/* Opens the store only if it was made from the log as it is now. Says in the program's log why one is of no use. */
bool ag_store_dir_open_current(ag_store_dir *shelf, const char *name, const ag_log *log, ag_held_store *held);

/* Sets the order of eviction. In nanoseconds, as several stores may be used within a millisecond. */
void ag_held_store_touch(ag_held_store held, int64_t used);
void ag_held_store_close(ag_held_store held);

/* Retires a store in which a read has found damage. No process opens it again, and its successor is replayed, not
 * fetched, since the shared store may have a copy of it. */
void ag_held_store_mark_damaged(ag_held_store held);
bool ag_store_dir_is_damaged(const ag_store_dir *shelf, const char *name);

bool ag_store_dir_has(const ag_store_dir *shelf, const char *name);
bool ag_store_dir_read_label(const ag_store_dir *shelf, const char *name, ag_arena *arena, ag_store_label *label);

/* For draft.c, shared.c and tidy.c. */

#define AG_DRAFT_PREFIX "draft-"
#define AG_LABEL_FILE "label"

/* Returns the descriptor that holds the lock, or -1 with errno set: ENOENT also if the directory has just moved. */
int ag_lock_directory(const char *path, int how);
char *ag_store_dir_new_draft_path(const ag_store_dir *shelf); /* the caller frees it */

/* A new directory in drafts/, which its lock keeps from being swept. */
typedef struct {
    char *path;
    int lock;
} ag_draft_directory;

bool ag_draft_directory_make(const ag_store_dir *shelf, ag_draft_directory *directory, ag_error *err);
void ag_draft_directory_remove(ag_draft_directory directory); /* without a lock, it only frees the path */
