/* Builds a store, on one thread at a time. There is no write-ahead log: a store that was not finished is thrown away.
 *
 * A writer remembers its first failure and ignores later writes: ask ag_writer_ok now and then. */
#pragma once

#include "store/reader.h"

typedef struct ag_writer ag_writer;

/* Returns NULL on failure. Without a directory the store is in memory: it fails with AG_NO_SPACE beyond 16 MiB, and it
 * ends with its first snapshot, after which the writer can only be freed. */
ag_writer *ag_writer_create(const char *directory, ag_error *err);
void ag_writer_free(ag_writer *writer);           /* It accepts NULL. */
size_t ag_writer_memory(const ag_writer *writer); /* This is what its write buffer holds. */
bool ag_writer_ok(const ag_writer *writer, ag_error *err);
void ag_writer_fail(ag_writer *writer, const ag_error *cause);

/* A later write to a key replaces the earlier. */
void ag_write(ag_writer *writer, ag_table table, ag_key key, const void *record);
void ag_write_bytes(ag_writer *writer, ag_table table, ag_key key, ag_str bytes);

/* Reads back what was written. The record lasts as long as the arena. */
bool ag_writer_read(ag_writer *writer, ag_table table, ag_key key, void *record, ag_arena *arena);

ag_reader *ag_writer_reader(ag_writer *writer, ag_arena *arena); /* sees the writes before this call */

/* Writes between these two calls are seen by the snapshot alone: afterwards the store is as it was before them. */
void ag_writer_begin_overlay(ag_writer *writer);
ag_store *ag_writer_snapshot(ag_writer *writer, const ag_store_meta *meta, ag_error *err);

/* Makes the store complete and durable. Nothing more may be written. */
bool ag_writer_finish(ag_writer *writer, const ag_store_meta *meta, ag_error *err);
