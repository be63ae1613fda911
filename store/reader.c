#include "store/reader.h"

#include "redact/records.h"
#include "store/database.h"

/* A key is its table's byte, then each number as 8 big-endian bytes with the sign bit flipped, then its text.
 * The table's byte alone is the table's marker: a store without it lacks the table. */
void ag_key_encode(ag_table table, ag_key key, ag_buf *out)
{
    out->len = 0;
    ag_buf_add_char(out, (char)(table + 1));
    for (size_t i = 0; i < key.count; i++) {
        uint64_t ordered = __builtin_bswap64((uint64_t)key.numbers[i] ^ (1ULL << 63));
        ag_buf_add(out, &ordered, sizeof ordered);
    }
    if (key.text.ptr) { /* The prefix keeps an empty text apart from the marker. */
        ag_buf_add_char(out, '"');
        ag_buf_add_str(out, key.text);
    }
}

bool ag_reader_damaged(ag_reader *reader, ag_table table)
{
    if (!reader->err.code)
        ag_fail(&reader->err, AG_CORRUPT, "the store in %s has a damaged or missing record in the table %s",
                reader->store->database->directory, ag_tables[table].name);
    return false;
}

static bool is_ok(ag_reader *reader, char *message)
{
    return ag_database_ok(reader->store->database->directory, message, AG_CORRUPT, &reader->err);
}

bool ag_reader_may_go_on(ag_reader *reader)
{
    return !reader->err.code && (!reader->checkpoint || reader->checkpoint(reader->context) ||
                                 ag_fail(&reader->err, AG_UNAVAILABLE, "the work was interrupted"));
}

bool ag_read_stored(ag_reader *reader, ag_str key, ag_pin *pin)
{
    *pin = (ag_pin){0};
    return ag_reader_may_go_on(reader) && is_ok(reader, ag_database_get(reader->store, key, pin)) && pin->bytes.ptr;
}

static bool append_chunk(ag_reader *reader, ag_str key, int64_t chunk, ag_buf *out)
{
    ag_buf encoded = {0};
    ag_key_encode(AG_LARGE_VALUES, ag_chunk_key(key, chunk), &encoded);
    ag_pin pin;
    bool is_found = ag_read_stored(reader, ag_buf_str(&encoded), &pin) && pin.bytes.len;
    ag_buf_add_str(out, pin.bytes);
    ag_unpin(&pin);
    ag_buf_free(&encoded);
    return is_found;
}

/* It replaces what `out` held. */
static bool read_large(ag_reader *reader, ag_str key, ag_buf *out)
{
    enum { MAX_RESERVED = 64 << 20 }; /* The length may be damaged. */
    int64_t length = 0;
    out->len = 0;
    bool is_sound = append_chunk(reader, key, 0, out) && ag_value_decode(&ag_i64_type, &length, ag_buf_str(out), NULL);
    out->len = 0;
    ag_buf_reserve(out, (size_t)AG_MIN(AG_MAX(length, 0), MAX_RESERVED));
    for (int64_t chunk = 1; is_sound && (int64_t)out->len < length; chunk++)
        is_sound = append_chunk(reader, key, chunk, out);
    return (is_sound && (int64_t)out->len == length) || ag_reader_damaged(reader, AG_LARGE_VALUES);
}

bool ag_read_pinned(ag_reader *reader, ag_table table, ag_key key, ag_pin *pin)
{
    ag_buf encoded = {0}, large = {0};
    ag_key_encode(table, key, &encoded);
    bool is_found = ag_read_stored(reader, ag_buf_str(&encoded), pin);
    if (is_found && !pin->bytes.len && encoded.len > 1) {
        ag_unpin(pin);
        if ((is_found = read_large(reader, ag_buf_str(&encoded), &large)))
            *pin = (ag_pin){ag_buf_str(&large), .copy = large.data};
        else
            ag_buf_free(&large);
    }
    ag_buf_free(&encoded);
    return is_found;
}

void ag_unpin(ag_pin *pin)
{
    if (pin->handle)
        rocksdb_pinnableslice_destroy(pin->handle);
    free(pin->copy);
    *pin = (ag_pin){0};
}

bool ag_read(ag_reader *reader, ag_table table, ag_key key, void *record)
{
    return ag_read_into(reader, table, key, record, reader->arena);
}

/* Hashing a record takes a tenth of the time that searching it does, so the hashes of those without a secret are kept.
 * All stores share the table, each with a seed of its own, and a newer hash takes an older one's place. */
static _Atomic uint64_t clean_records[1 << 17];

static bool decode(ag_reader *reader, ag_table table, const ag_type *type, ag_str bytes, void *value, ag_arena *arena,
                   bool masks)
{
    const ag_store *store = reader->store;
    if (!ag_value_decode(type, value, bytes, arena))
        return ag_reader_damaged(reader, table);
    if (!masks || !store->is_masked)
        return true;
    uint64_t hash = ag_stable_hash(bytes, store->hash_seed ^ (uintptr_t)type);
    _Atomic uint64_t *known = &clean_records[hash % AG_COUNT(clean_records)];
    if (atomic_load_explicit(known, memory_order_relaxed) != hash && !ag_mask_record(store->masker, type, value, arena))
        atomic_store_explicit(known, hash, memory_order_relaxed);
    return true;
}

static bool read_record(ag_reader *reader, ag_table table, ag_key key, void *record, ag_arena *arena, bool masks)
{
    ag_pin pin;
    if (!ag_read_pinned(reader, table, key, &pin))
        return false;
    ag_str bytes = ag_arena_str(arena, pin.bytes);
    ag_unpin(&pin);
    return decode(reader, table, ag_tables[table].type, bytes, record, arena, masks);
}

bool ag_read_into(ag_reader *reader, ag_table table, ag_key key, void *record, ag_arena *arena)
{
    return read_record(reader, table, key, record, arena, true);
}

bool ag_read_unmasked(ag_reader *reader, ag_table table, ag_key key, void *record, ag_arena *arena)
{
    return read_record(reader, table, key, record, arena, false);
}

bool ag_read_encoded(ag_reader *reader, ag_table table, const ag_type *type, ag_str bytes, void *value, ag_arena *arena)
{
    return decode(reader, table, type, bytes, value, arena, true);
}

const ag_masker *ag_reader_masker(const ag_reader *reader)
{
    return reader->store->masker;
}

struct ag_scan {
    ag_reader *reader;
    ag_table table;
    ag_direction direction;
    rocksdb_iterator_t *iterator;
    ag_buf prefix, sought, large;
    ag_str required;
    bool is_placed, is_used; /* The iterator is at a record; that record has been handed out. */
    bool is_unmasked;
    ag_arena arena;
};

ag_scan *ag_scan_begin(ag_reader *reader, ag_table table, ag_key prefix, ag_direction direction)
{
    ag_scan *scan = AG_NEW(ag_scan);
    *scan = (ag_scan){reader, table, direction, ag_database_iterate(reader->store)};
    ag_key_encode(table, prefix, &scan->prefix);
    return scan;
}

void ag_scan_unmask(ag_scan *scan)
{
    scan->is_unmasked = true;
}

void ag_scan_require(ag_scan *scan, ag_str text)
{
    scan->required = text;
}

void ag_scan_seek(ag_scan *scan, ag_key first)
{
    ag_buf encoded = {0};
    ag_key_encode(scan->table, first, &encoded);
    if (encoded.len == 1) /* Skip the table's marker. */
        ag_buf_add_char(&encoded, '\0');
    rocksdb_iter_seek(scan->iterator, encoded.data, encoded.len);
    ag_buf_free(&encoded);
    scan->is_placed = true;
    scan->is_used = false;
}

static void place(ag_scan *scan)
{
    /* A key goes on with numbers, or with text, which has no byte 0xFF. */
    size_t more = scan->direction == AG_DESCENDING ? sizeof(ag_key) : scan->prefix.len == 1;
    memset(ag_buf_reserve(&scan->prefix, more), scan->direction == AG_DESCENDING ? 0xFF : 0, more);
    (scan->direction == AG_DESCENDING ? rocksdb_iter_seek_for_prev
                                      : rocksdb_iter_seek)(scan->iterator, scan->prefix.data, scan->prefix.len + more);
    scan->is_placed = true;
}

static bool advance(ag_scan *scan)
{
    if (!ag_reader_may_go_on(scan->reader))
        return false;
    if (!scan->is_placed)
        place(scan);
    if (scan->is_used)
        (scan->direction == AG_DESCENDING ? rocksdb_iter_prev : rocksdb_iter_next)(scan->iterator);
    scan->is_used = false;
    if (!rocksdb_iter_valid(scan->iterator)) {
        char *message = NULL;
        rocksdb_iter_get_error(scan->iterator, &message);
        is_ok(scan->reader, message);
        return false;
    }
    ag_str key;
    key.ptr = rocksdb_iter_key(scan->iterator, &key.len);
    return scan->is_used = key.len > 1 && ag_str_eq(ag_str_head(key, scan->prefix.len), ag_buf_str(&scan->prefix));
}

void ag_scan_skip(ag_scan *scan, int64_t count)
{
    while (count-- > 0 && advance(scan))
        continue;
}

static bool read_value(ag_scan *scan, ag_str *bytes)
{
    bytes->ptr = rocksdb_iter_value(scan->iterator, &bytes->len);
    if (bytes->len)
        return true;
    ag_str key;
    key.ptr = rocksdb_iter_key(scan->iterator, &key.len);
    bool is_read = read_large(scan->reader, key, &scan->large);
    *bytes = ag_buf_str(&scan->large);
    return is_read;
}

static bool is_at_sought(const ag_scan *scan)
{
    ag_str key;
    key.ptr = rocksdb_iter_key(scan->iterator, &key.len);
    return ag_str_eq(key, ag_buf_str(&scan->sought));
}

bool ag_scan_fetch(ag_scan *scan, ag_key key, ag_str *bytes)
{
    ag_key_encode(scan->table, key, &scan->sought);
    if (!(scan->is_used && advance(scan) && is_at_sought(scan))) {
        ag_scan_seek(scan, key);
        if (!advance(scan) || !is_at_sought(scan))
            return false;
    }
    return read_value(scan, bytes);
}

bool ag_scan_next(ag_scan *scan, void *record)
{
    ag_str bytes;
    do {
        if (!advance(scan) || !read_value(scan, &bytes))
            return false;
    } while (!ag_str_contains_nocase(bytes, scan->required));
    ag_arena_reset(&scan->arena);
    return decode(scan->reader, scan->table, ag_scan_type(scan), bytes, record, &scan->arena, !scan->is_unmasked);
}

const ag_type *ag_scan_type(const ag_scan *scan)
{
    return ag_tables[scan->table].type;
}

int64_t ag_scan_number(const ag_scan *scan, size_t place)
{
    ag_str key;
    key.ptr = rocksdb_iter_key(scan->iterator, &key.len);
    key = ag_str_from(key, 1 + place * sizeof(int64_t));
    return key.len < sizeof(int64_t) ? AG_NONE : (int64_t)__builtin_bswap64(ag_load64(key.ptr)) ^ INT64_MIN;
}

void ag_scan_end(ag_scan *scan)
{
    if (!scan)
        return;
    rocksdb_iter_destroy(scan->iterator);
    ag_buf_free(&scan->prefix);
    ag_buf_free(&scan->sought);
    ag_buf_free(&scan->large);
    ag_arena_free(&scan->arena);
    free(scan);
}
