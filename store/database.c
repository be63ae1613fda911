#include "store/database.h"

#include "base/thread.h"

enum {
    BLOCK_CACHE_SIZE = 12 << 20, /* for all stores together; the kernel's page cache is behind it */
    BLOCK_SIZE = 64 << 10, /* neighbouring records repeat each other's long texts, which a large block folds away */
    WRITE_BUFFER_SIZE = 4 << 20,
    RUNS_BEFORE_MERGING = 24, /* Most stores are finished before that, and so are written exactly once. */
    QUIETEST_LOG = 5,
    TABLE_FORMAT = 5, /* A newer RocksDB would write shared stores and savepoints that 7.8 cannot open. */
};

static rocksdb_options_t *shared_options;

static void make_options(void)
{
    rocksdb_lru_cache_options_t *sizes = rocksdb_lru_cache_options_create();
    rocksdb_lru_cache_options_set_capacity(sizes, BLOCK_CACHE_SIZE);
    rocksdb_lru_cache_options_set_num_shard_bits(sizes, 2); /* A block that is larger than a shard is never kept. */
    rocksdb_cache_t *cache = rocksdb_cache_create_lru_opts(sizes);
    rocksdb_lru_cache_options_destroy(sizes);
    rocksdb_block_based_table_options_t *table = rocksdb_block_based_options_create();
    rocksdb_block_based_options_set_block_cache(table, cache);
    rocksdb_block_based_options_set_block_size(table, BLOCK_SIZE);
    rocksdb_block_based_options_set_format_version(table, TABLE_FORMAT);
    /* A large value then starts a block of its own, so reading its small neighbours does not decompress it. */
    rocksdb_block_based_options_set_block_size_deviation(table, 99);
    rocksdb_block_based_options_set_filter_policy(table, rocksdb_filterpolicy_create_bloom_full(10));

    rocksdb_options_t *options = shared_options = rocksdb_options_create();
    rocksdb_options_set_block_based_table_factory(options, table);
    rocksdb_options_set_compression(options, rocksdb_zstd_compression);
    rocksdb_options_set_compression_options(options, -14, 1, 0, 0); /* level 1; the rest are the defaults */
    rocksdb_options_set_write_buffer_size(options, WRITE_BUFFER_SIZE);
    rocksdb_options_set_max_write_buffer_number(options, 3);
    rocksdb_options_set_allow_concurrent_memtable_write(options, false);
    rocksdb_options_set_compaction_style(options, rocksdb_universal_compaction);
    rocksdb_options_set_level0_file_num_compaction_trigger(options, RUNS_BEFORE_MERGING);
    rocksdb_options_set_level0_slowdown_writes_trigger(options, 1000);
    rocksdb_options_set_level0_stop_writes_trigger(options, 1000);
    rocksdb_options_set_manifest_preallocation_size(options, 0);
    rocksdb_options_set_info_log_level(options, QUIETEST_LOG);
    rocksdb_options_set_keep_log_file_num(options, 1);
    rocksdb_options_set_stats_dump_period_sec(options, 0);
    rocksdb_options_set_stats_persist_period_sec(options, 0);
    rocksdb_options_set_max_file_opening_threads(options, 1);
    rocksdb_options_set_skip_stats_update_on_db_open(options, true);
    rocksdb_options_set_table_cache_numshardbits(options, 0);
    rocksdb_block_based_options_destroy(table);
    rocksdb_cache_destroy(cache);
}

static rocksdb_options_t *options(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_options);
    return shared_options;
}

bool ag_database_ok(const char *directory, char *message, ag_code usual, ag_error *err)
{
    if (!message)
        return true;
    ag_code code = usual;
    if (strstr(message, "No space left") || strstr(message, "quota exceeded") || strstr(message, "File too large"))
        code = AG_NO_SPACE;
    else if (strstr(message, "Too many open files"))
        code = AG_IO;
    ag_fail(err, code, "the store in %s: %s", directory, message);
    rocksdb_free(message);
    return false;
}

static struct {
    pthread_mutex_t lock;
    rocksdb_env_t *env;
    rocksdb_t *db;
} idle = {PTHREAD_MUTEX_INITIALIZER};

static void close_idle_database(void)
{
    rocksdb_close(idle.db);
    rocksdb_env_destroy(idle.env);
}

/* RocksDB starts two workers with the first database, and a timer that runs while any is open for writing. An empty
 * database in memory keeps all three, so it never asks for them again. */
static bool open_idle_database(ag_error *err)
{
    if (!ag_threads_are_available("rocksdb", 3, err))
        return false;
    char *message = NULL;
    idle.env = idle.env ? idle.env : rocksdb_create_mem_env();
    rocksdb_options_t *in_memory = rocksdb_options_create_copy(options());
    rocksdb_options_set_env(in_memory, idle.env);
    rocksdb_options_set_create_if_missing(in_memory, true);
    idle.db = rocksdb_open(in_memory, "/idle", &message);
    rocksdb_options_destroy(in_memory);
    if (idle.db)
        atexit(close_idle_database);
    return ag_database_ok("memory", message, AG_IO, err);
}

bool ag_store_start_threads(ag_error *err)
{
    pthread_mutex_lock(&idle.lock);
    bool are_started = idle.db || open_idle_database(err);
    pthread_mutex_unlock(&idle.lock);
    return are_started;
}

static ag_store *new_handle(ag_database *database)
{
    ag_store *store = AG_NEW(ag_store);
    store->database = database;
    pthread_mutex_init(&store->lock, NULL);
    store->options = rocksdb_readoptions_create();
    atomic_fetch_add(&database->users, 1);
    return store;
}

static ag_store *first_handle(rocksdb_t *db, const char *directory)
{
    ag_database *database = AG_NEW(ag_database);
    database->db = db;
    database->directory = ag_strdup(directory);
    return new_handle(database);
}

ag_store *ag_database_create(const char *directory, ag_error *err)
{
    if (!ag_store_start_threads(err))
        return NULL;
    char *message = NULL;
    rocksdb_options_t *creating = rocksdb_options_create_copy(options());
    rocksdb_options_set_create_if_missing(creating, true);
    rocksdb_t *db = rocksdb_open(creating, directory, &message);
    rocksdb_options_destroy(creating);
    return ag_database_ok(directory, message, AG_IO, err) ? first_handle(db, directory) : NULL;
}

/* Opening a database costs several times what replaying a small log does. An indexed batch costs nothing to make. */
ag_store *ag_database_create_in_memory(ag_error *err)
{
    if (!ag_store_start_threads(err))
        return NULL;
    ag_store *store = first_handle(idle.db, "memory");
    store->database->memory = rocksdb_writebatch_wi_create(0, true);
    return store;
}

ag_store *ag_database_open(const char *directory, ag_error *err)
{
    if (!ag_store_start_threads(err))
        return NULL;
    char *message = NULL;
    rocksdb_t *db = rocksdb_open_for_read_only(options(), directory, false, &message);
    return ag_database_ok(directory, message, AG_CORRUPT, err) ? first_handle(db, directory) : NULL;
}

ag_store *ag_database_snapshot(const ag_store *store)
{
    ag_store *frozen = new_handle(store->database);
    if (store->database->memory)
        return frozen;
    frozen->snapshot = rocksdb_create_snapshot(store->database->db);
    rocksdb_readoptions_set_snapshot(frozen->options, frozen->snapshot);
    return frozen;
}

char *ag_database_get(const ag_store *store, ag_str key, ag_pin *pin)
{
    char *message = NULL;
    const ag_database *database = store->database;
    if (database->memory)
        pin->bytes.ptr = pin->copy = rocksdb_writebatch_wi_get_from_batch(database->memory, options(), key.ptr, key.len,
                                                                          &pin->bytes.len, &message);
    else if ((pin->handle = rocksdb_get_pinned(database->db, store->options, key.ptr, key.len, &message)))
        pin->bytes.ptr = rocksdb_pinnableslice_value(pin->handle, &pin->bytes.len);
    return message;
}

rocksdb_iterator_t *ag_database_iterate(const ag_store *store)
{
    const ag_database *database = store->database;
    rocksdb_iterator_t *iterator = rocksdb_create_iterator(database->db, store->options);
    return database->memory ? rocksdb_writebatch_wi_create_iterator_with_base(database->memory, iterator) : iterator;
}

void ag_store_close(ag_store *store)
{
    if (!store)
        return;
    ag_database *database = store->database;
    if (store->snapshot)
        rocksdb_release_snapshot(database->db, store->snapshot);
    rocksdb_readoptions_destroy(store->options);
    ag_masker_free(store->masker);
    ag_map_free(&store->executor_logs);
    ag_arena_free(&store->arena);
    AG_EACH (memo, store->memos)
        ag_arena_free(&memo->arena);
    free(store->memos.items);
    free(store);
    if (atomic_fetch_sub(&database->users, 1) > 1)
        return;
    if (database->memory)
        rocksdb_writebatch_wi_destroy(database->memory);
    else
        rocksdb_close(database->db);
    free(database->directory);
    free(database);
}
