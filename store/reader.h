/* Reads records from a store, on one thread.
 *
 * Every text that it gives has its secrets masked, so whatever is made of them can be cut, searched and shown.
 * A reader remembers its first failure, after which it finds nothing: check `err` once, at the end. */
#pragma once

#include "redact/masker.h"
#include "schemas/tables.h"
#include "store/store.h"

typedef struct ag_log_links ag_log_links;

typedef struct {
    ag_store *store;
    ag_arena *arena;               /* It holds what ag_read returns. */
    ag_error err;                  /* AG_CORRUPT: the store must be rebuilt */
    const ag_log_links *log_links; /* may be NULL */

    /* If this is set, it is called before each read. False interrupts the work: the reader fails with AG_UNAVAILABLE.
     */
    bool (*checkpoint)(void *context);
    void *context;
} ag_reader;

#define AG_KEY(...) ((ag_key){{__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)})
#define AG_TEXT_KEY(key_text) ((ag_key){.text = (key_text)})
#define AG_NO_KEY ((ag_key){.count = 0})

void ag_key_encode(ag_table table, ag_key key, ag_buf *out); /* It replaces what `out` held. */

/* False if the reader has failed, or its checkpoint interrupts it now. Long work that reads nothing can call this. */
bool ag_reader_may_go_on(ag_reader *reader);

/* `record` has the table's type. False if there is none. */
bool ag_read(ag_reader *reader, ag_table table, ag_key key, void *record);
bool ag_read_into(ag_reader *reader, ag_table table, ag_key key, void *record, ag_arena *arena);

/* Decodes and masks a value that a record of the table holds in encoded form. */
bool ag_read_encoded(ag_reader *reader, ag_table table, const ag_type *type, ag_str bytes, void *value,
                     ag_arena *arena);

/* For texts that are only compared. Any that is then shown must go through the store's masker. */
bool ag_read_unmasked(ag_reader *reader, ag_table table, ag_key key, void *record, ag_arena *arena);
const ag_masker *ag_reader_masker(const ag_reader *reader);

/* A walk over the records whose keys begin with a prefix. */
typedef struct ag_scan ag_scan;
typedef enum { AG_ASCENDING, AG_DESCENDING } ag_direction;

ag_scan *ag_scan_begin(ag_reader *reader, ag_table table, ag_key prefix, ag_direction direction);
void ag_scan_unmask(ag_scan *scan); /* This saves time for a caller that only counts or hashes. */
/* The scan then passes over records whose stored bytes lack the text, in any case. The text must outlive it. */
void ag_scan_require(ag_scan *scan, ag_str text);
void ag_scan_seek(ag_scan *scan, ag_key first);  /* The scan must be ascending. */
void ag_scan_skip(ag_scan *scan, int64_t count); /* It decodes nothing. */
bool ag_scan_next(ag_scan *scan, void *record);  /* The record lasts until the next call. */
/* Reads a value as it is stored, which lasts until the next call. This is far quicker than ag_read_pinned if the key
 * is the next in an ascending scan. */
bool ag_scan_fetch(ag_scan *scan, ag_key key, ag_str *bytes);
const ag_type *ag_scan_type(const ag_scan *scan);
int64_t ag_scan_number(const ag_scan *scan, size_t place); /* It reads the last record's key. */
void ag_scan_end(ag_scan *scan);                           /* It accepts NULL. */

bool ag_read_pinned(ag_reader *reader, ag_table table, ag_key key, ag_pin *pin);
/* This one takes an encoded key, and leaves a large value empty. */
bool ag_read_stored(ag_reader *reader, ag_str key, ag_pin *pin);
void ag_unpin(ag_pin *pin);

/* Notes that a value of the table makes no sense, and returns false. */
bool ag_reader_damaged(ag_reader *reader, ag_table table);
