/* The details of a listing's summaries, which are too large for memory: an SQLite file that processes share.
 *
 *   runs     an id for each summarised log, with the log's path and identity
 *   rows_N   for each ag_detail_table: that id, and the run's rows as one value behind their XXH3
 *
 * So a question about one table reads no other. Ids follow the clock, so none is used again even in a new file, and
 * what an id names never changes. The file is a cache: damage or another format empties it. No statement of a user
 * ever runs on it. */
#pragma once

#include "base/error.h"
#include "schemas/details.h"
#include "schemas/listing.h"

typedef struct ag_details_file ag_details_file;

/* The file of the listing STORE/listings/NAME, which is not touched yet. A `format` of 0 accepts any, for a caller that
 * only removes runs. Any thread may use the result. */
ag_details_file *ag_details_file_new(const char *store_directory, const char *name, uint64_t format);
void ag_details_file_free(ag_details_file *file); /* accepts NULL */

/* Gives the id of the log's details. If another process has added them already, those stay. */
bool ag_details_file_add(ag_details_file *file, const ag_listed_log *log, const ag_details *details, int64_t *id,
                         ag_error *err);

typedef struct {
    int64_t id, identity, modified;
    ag_str path; /* It has a terminator. */
} ag_detailed_run;

typedef struct {
    ag_detailed_run *items;
    size_t count;
} ag_detailed_runs;

/* Lists the file's runs by id, in the arena. */
bool ag_details_file_list(ag_details_file *file, ag_arena *arena, ag_detailed_runs *runs, ag_error *err);

/* Leaves no trace of these runs on disk. It fails with AG_CONFLICT while a reader still sees them: try again later,
 * even with no ids. */
bool ag_details_file_remove(ag_details_file *file, ag_i64_list ids, ag_error *err);

/* Empties the file after a reader has found damage. */
void ag_details_file_reset(ag_details_file *file);

/* One thread's snapshot of the file. Set `file`, and zero the rest. */
typedef struct {
    const ag_details_file *file;
    ag_error err; /* AG_NOT_FOUND: the file lacks a run. AG_CORRUPT: it is damaged. */
    struct sqlite3 *db;
    struct {
        struct sqlite3_stmt *rows;
        int64_t id; /* The statement stands at this run, or at none if it is 0. */
    } tables[AG_DETAIL_TABLE_COUNT];
} ag_details_reader;

/* Gives a run's rows, which last until the next read of that table. Reads are fastest in the order of `details_id`.
 * After a failure there are no rows: check `err` once, at the end. */
ag_str ag_details_read(ag_details_reader *reader, const ag_listed_log *log, ag_detail_table table);
void ag_details_reader_close(ag_details_reader *reader);
