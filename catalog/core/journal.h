/* An append-only file of checksummed records, which several processes share under a lock. One thread at a time.
 *
 *   a line of text   "afterglow FORMAT\n"
 *   each record      u32 length, u32 checksum of those four bytes, u64 checksum of the record, then the record
 *
 * Numbers are little-endian, and checksums are XXH3 with seed 0. The length has a checksum of its own so that a record
 * which a crash cut short, and which nobody has therefore seen, is never confused with damage. */
#pragma once

#include "base/error.h"
#include "schemas/schema.h"

typedef struct ag_journal ag_journal;

typedef struct {
    const char *format; /* a name and a version */
    /* A durable journal is synced, refuses damage or another format, and hands its own records to `on_record` once they
     * are safe. Any other is a cache: it drops what it cannot read. */
    bool is_durable;
    bool never_waits; /* Locking fails with AG_CONFLICT if another process holds the lock. */
    /* The record lasts for the call. Number 0 comes again if the file was rewritten. It returns false if the record is
     * invalid. */
    bool (*on_record)(void *context, size_t number, ag_str record);
    void *context;
} ag_journal_options;

/* Touches no file yet. */
ag_journal *ag_journal_new(const char *directory, const char *name, ag_journal_options options);
void ag_journal_free(ag_journal *journal); /* accepts NULL */

bool ag_journal_exists(const ag_journal *journal);

/* Makes the file if need be, and passes the new records to `on_record`. On failure the lock is not held. */
bool ag_journal_lock(ag_journal *journal, ag_error *err);
void ag_journal_unlock(ag_journal *journal);

/* The rest is for the holder of the lock. */
size_t ag_journal_count(const ag_journal *journal);

/* Gathers records, which the next append or rewrite takes whether it succeeds or not. */
void ag_journal_add(ag_journal *journal, ag_str record);
void ag_journal_add_value(ag_journal *journal, const ag_type *type, const void *value);
bool ag_journal_append(ag_journal *journal, ag_error *err);
bool ag_journal_rewrite(ag_journal *journal, ag_error *err); /* This replaces all other records, atomically. */
