#include "store/writer.h"

#include "store/database.h"

enum { BATCH_SIZE = 64 << 10, MAX_IDLE_BUFFER = 768 << 10, MAX_BYTES_IN_MEMORY = 16 << 20 };

typedef struct {
    ag_str key, value; /* an absent value: there was no such key */
} undo_step;

struct ag_writer {
    ag_reader reader; /* Its error is the writer's. */
    rocksdb_writeoptions_t *options;
    rocksdb_writebatch_t *batch; /* A write costs RocksDB far more than a record in one does. */
    size_t batch_size;
    ag_buf key, value;
    bool in_overlay;
    AG_VEC(undo_step) undo;
    ag_arena undo_arena;
};

ag_writer *ag_writer_create(const char *directory, ag_error *err)
{
    ag_store *store = directory ? ag_database_create(directory, err) : ag_database_create_in_memory(err);
    if (!store)
        return NULL;
    ag_writer *writer = AG_NEW(ag_writer);
    writer->reader.store = store;
    writer->options = rocksdb_writeoptions_create();
    rocksdb_writeoptions_disable_WAL(writer->options, true);
    writer->batch = rocksdb_writebatch_create();
    return writer;
}

void ag_writer_free(ag_writer *writer)
{
    if (!writer)
        return;
    /* Snapshots may still read, but nothing more may appear in the directory, which is about to be moved or removed. */
    const ag_database *database = writer->reader.store->database;
    if (!database->memory)
        rocksdb_cancel_all_background_work(database->db, true);
    ag_store_close(writer->reader.store);
    rocksdb_writeoptions_destroy(writer->options);
    rocksdb_writebatch_destroy(writer->batch);
    ag_buf_free(&writer->key);
    ag_buf_free(&writer->value);
    free(writer->undo.items);
    ag_arena_free(&writer->undo_arena);
    free(writer);
}

bool ag_writer_ok(const ag_writer *writer, ag_error *err)
{
    if (writer->reader.err.code)
        *err = writer->reader.err;
    return !writer->reader.err.code;
}

void ag_writer_fail(ag_writer *writer, const ag_error *cause)
{
    if (!writer->reader.err.code)
        writer->reader.err = *cause;
}

static void commit(ag_writer *writer)
{
    char *message = NULL;
    const ag_database *database = writer->reader.store->database;
    if (writer->batch_size && !writer->reader.err.code)
        rocksdb_write(database->db, writer->options, writer->batch, &message);
    ag_database_ok(database->directory, message, AG_IO, &writer->reader.err);
    rocksdb_writebatch_clear(writer->batch);
    writer->batch_size = 0;
}

static void put(ag_writer *writer, ag_str key, ag_str value)
{
    if (value.ptr)
        rocksdb_writebatch_put(writer->batch, key.ptr, key.len, value.ptr, value.len);
    else
        rocksdb_writebatch_delete(writer->batch, key.ptr, key.len);
    writer->batch_size += key.len + value.len;
    if (writer->batch_size >= BATCH_SIZE)
        commit(writer);
}

static void put_in_memory(ag_writer *writer, rocksdb_writebatch_wi_t *memory, ag_str key, ag_str value)
{
    size_t size;
    rocksdb_writebatch_wi_data(memory, &size);
    if (writer->reader.err.code)
        return;
    if (size + value.len > MAX_BYTES_IN_MEMORY)
        ag_fail(&writer->reader.err, AG_NO_SPACE, "the store is too large to be kept in memory");
    else if (value.ptr)
        rocksdb_writebatch_wi_put(memory, key.ptr, key.len, value.ptr, value.len);
    else
        rocksdb_writebatch_wi_delete(memory, key.ptr, key.len);
}

static void write_whole(ag_writer *writer, ag_table table, ag_key key, ag_str bytes)
{
    ag_key_encode(table, key, &writer->key);
    if (writer->reader.store->database->memory) {
        put_in_memory(writer, writer->reader.store->database->memory, ag_buf_str(&writer->key), bytes);
        return;
    }
    if (writer->in_overlay) {
        ag_pin old;
        ag_read_stored(&writer->reader, ag_buf_str(&writer->key), &old);
        AG_PUSH(writer->undo, (undo_step){ag_arena_str(&writer->undo_arena, ag_buf_str(&writer->key)),
                                          ag_arena_str(&writer->undo_arena, old.bytes)});
        ag_unpin(&old);
    }
    put(writer, ag_buf_str(&writer->key), bytes);
}

void ag_write_bytes(ag_writer *writer, ag_table table, ag_key key, ag_str bytes)
{
    if (bytes.len > AG_CHUNK_SIZE) {
        ag_buf owner = {0}, length = {0};
        ag_key_encode(table, key, &owner);
        ag_value_encode(&ag_i64_type, &(int64_t){(int64_t)bytes.len}, &length);
        write_whole(writer, AG_LARGE_VALUES, ag_chunk_key(ag_buf_str(&owner), 0), ag_buf_str(&length));
        for (int64_t chunk = 1; bytes.len; chunk++, bytes = ag_str_from(bytes, AG_CHUNK_SIZE))
            write_whole(writer, AG_LARGE_VALUES, ag_chunk_key(ag_buf_str(&owner), chunk),
                        ag_str_head(bytes, AG_CHUNK_SIZE));
        ag_buf_free(&owner);
        ag_buf_free(&length);
        bytes = AG_STR("");
    }
    write_whole(writer, table, key, bytes);
}

void ag_write(ag_writer *writer, ag_table table, ag_key key, const void *record)
{
    writer->value.len = 0;
    ag_value_encode(ag_tables[table].type, record, &writer->value);
    ag_write_bytes(writer, table, key, ag_buf_str(&writer->value));
    if (writer->value.capacity > AG_CHUNK_SIZE)
        ag_buf_free(&writer->value);
}

ag_reader *ag_writer_reader(ag_writer *writer, ag_arena *arena)
{
    commit(writer);
    writer->reader.arena = arena;
    return &writer->reader;
}

bool ag_writer_read(ag_writer *writer, ag_table table, ag_key key, void *record, ag_arena *arena)
{
    return ag_read(ag_writer_reader(writer, arena), table, key, record);
}

/* These go last, so a store that has them has everything. */
static void write_closing_records(ag_writer *writer, const ag_store_meta *meta)
{
    for (ag_table table = 0; table < AG_TABLE_COUNT; table++)
        ag_write_bytes(writer, table, AG_NO_KEY, AG_STR(""));
    ag_write(writer, AG_META, AG_KEY(0), meta);
    ag_write(writer, AG_VERSIONS, AG_KEY(AG_FINGERPRINT_KEY), &(int64_t){(int64_t)ag_tables_fingerprint()});
    ag_write(writer, AG_VERSIONS, AG_KEY(AG_VERSION_KEY), &(int64_t){AG_STORE_VERSION});
    commit(writer);
}

void ag_writer_begin_overlay(ag_writer *writer)
{
    commit(writer);
    writer->in_overlay = true;
}

size_t ag_writer_memory(const ag_writer *writer)
{
    uint64_t bytes = 0;
    rocksdb_property_int(writer->reader.store->database->db, "rocksdb.cur-size-active-mem-table", &bytes);
    return bytes;
}

/* Hundreds of writers may wait for their logs to grow, so each keeps only a small part of its write buffer. */
static void shrink(ag_writer *writer)
{
    if (writer->reader.store->database->memory || ag_writer_memory(writer) <= MAX_IDLE_BUFFER)
        return;
    char *message = NULL;
    const ag_database *database = writer->reader.store->database;
    rocksdb_flushoptions_t *options = rocksdb_flushoptions_create();
    rocksdb_flushoptions_set_wait(options, false);
    rocksdb_flush(database->db, options, &message);
    rocksdb_flushoptions_destroy(options);
    ag_database_ok(database->directory, message, AG_IO, &writer->reader.err);
}

ag_store *ag_writer_snapshot(ag_writer *writer, const ag_store_meta *meta, ag_error *err)
{
    AG_ASSERT(writer->in_overlay);
    write_closing_records(writer, meta);
    ag_store *snapshot = ag_database_snapshot(writer->reader.store);
    /* Backwards, so that a key's first step, which alone is sure to hold its value from before, has the last word. */
    for (; writer->undo.count; writer->undo.count--) {
        const undo_step *step = &writer->undo.items[writer->undo.count - 1];
        put(writer, step->key, step->value);
    }
    commit(writer);
    ag_arena_free(&writer->undo_arena);
    writer->in_overlay = false;
    shrink(writer);
    if (ag_writer_ok(writer, err))
        return ag_store_load(snapshot, err);
    ag_store_close(snapshot);
    return NULL;
}

bool ag_writer_finish(ag_writer *writer, const ag_store_meta *meta, ag_error *err)
{
    AG_ASSERT(!writer->reader.store->database->memory);
    write_closing_records(writer, meta);
    if (!ag_writer_ok(writer, err))
        return false;
    char *message = NULL;
    const ag_database *database = writer->reader.store->database;
    rocksdb_flushoptions_t *options = rocksdb_flushoptions_create();
    rocksdb_flush(database->db, options, &message);
    rocksdb_flushoptions_destroy(options);
    rocksdb_cancel_all_background_work(database->db, true);
    return ag_database_ok(database->directory, message, AG_IO, err);
}
