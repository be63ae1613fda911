/* One application's store, open for reading: a finished one, or a snapshot of one that is being written.
 * Any thread may use a handle. Records are read through store/reader.h. */
#pragma once

#include "base/error.h"
#include "schemas/replay.h"

typedef struct ag_store ag_store;

/* Up to four numbers, then optionally a text. Keys sort by their parts in turn. */
typedef struct {
    int64_t numbers[4];
    size_t count;
    ag_str text;
} ag_key;

/* A value as it is stored, without a copy. It lasts until ag_unpin, which accepts a zeroed pin. */
typedef struct {
    ag_str bytes;
    void *handle;
    char *copy; /* A large value, or one from a store in memory, is a copy after all. */
} ag_pin;

/* Starts RocksDB's threads, which last as long as the process. The first store does so too, but a program that makes
 * other threads calls this before them: RocksDB aborts if they take the last one that the system allows. */
bool ag_store_start_threads(ag_error *err);

/* NULL on failure. AG_CORRUPT means that it must be rebuilt: it is of another version, lacks a table, or is damaged. */
ag_store *ag_store_open(const char *directory, ag_error *err);
void ag_store_close(ag_store *store); /* It accepts NULL. */

const ag_store_meta *ag_store_meta_of(const ag_store *store); /* It lasts as long as the handle. */

/* A random number that tells this handle from any other, also from one of the same log. */
uint64_t ag_store_id(const ag_store *store);

/* Reads every record, and fails with AG_CORRUPT at the first that is damaged. */
bool ag_store_verify(ag_store *store, ag_error *err);
