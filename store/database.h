/* RocksDB as the store uses it. For the files of this folder only. */
#pragma once

#include <pthread.h>
#include <rocksdb/c.h>
#include <stdatomic.h>

#include "base/map.h"
#include "redact/masker.h"
#include "store/store.h"

/* Shared by a writer and its snapshots; the last to let go closes it. */
typedef struct {
    rocksdb_t *db;
    rocksdb_writebatch_wi_t *memory; /* If set, this holds the records, and `db` is an empty database that all share. */
    char *directory;
    atomic_int users;
} ag_database;

typedef struct {
    uintptr_t function;
    const void *result;
    ag_arena arena;
} ag_memo_entry;

struct ag_store {
    ag_database *database;
    const rocksdb_snapshot_t *snapshot; /* NULL: reads see the latest */
    rocksdb_readoptions_t *options;
    ag_store_meta meta;
    bool is_masked; /* Only a writer's own handle is not, since it reads back what it will write again. */
    ag_masker *masker;
    uint64_t hash_seed;
    pthread_mutex_t lock; /* It guards the members below. */
    ag_map executor_logs;
    ag_arena arena;
    AG_VEC(ag_memo_entry) memos;
};

/* A larger value is stored empty. AG_LARGE_VALUES has its length as chunk 0, and its bytes from chunk 1 on. RocksDB
 * would hold several whole copies of it, and decompress it for anyone who passes by. */
enum { AG_CHUNK_SIZE = 256 << 10 };

static inline ag_key ag_chunk_key(ag_str encoded_key, int64_t chunk)
{
    return (ag_key){{chunk}, 1, encoded_key};
}

/* The two rows of AG_VERSIONS. */
enum { AG_VERSION_KEY, AG_FINGERPRINT_KEY };

/* Each returns a handle whose meta is not loaded yet; all but the last return NULL on failure. */
ag_store *ag_database_create_in_memory(ag_error *err);
ag_store *ag_database_create(const char *directory, ag_error *err);
ag_store *ag_database_open(const char *directory, ag_error *err);
ag_store *ag_database_snapshot(const ag_store *store);

/* These two hide where the records are. The first returns RocksDB's message, or NULL. */
char *ag_database_get(const ag_store *store, ag_str key, ag_pin *pin);
rocksdb_iterator_t *ag_database_iterate(const ag_store *store);

/* Turns RocksDB's message, if there is one, into *err and frees it. Returns whether there was none. */
bool ag_database_ok(const char *directory, char *message, ag_code usual, ag_error *err);

/* Checks the version and the tables, and loads the meta. Closes the store and returns NULL if they are wrong. */
ag_store *ag_store_load(ag_store *store, ag_error *err);
