/* Which files make up an event log: a single file, a rolling eventlog_v2_* directory, Databricks' directory of
 * `eventlog` beside dated parts, or any of those inside a zip. Only names, sizes and times are looked at here, and a
 * file's first bytes to tell a zip. */
#pragma once

#include "base/arena.h"
#include "replay/codec/input.h"
#include "schemas/replay.h"

typedef struct {
    ag_log_file *items;
    size_t count;
} ag_log_files;

typedef struct {
    const char *path;        /* the file or directory */
    const char *inner;       /* which log of a zip this is; "" otherwise */
    bool in_progress;        /* The name of the file, or of its marker, says so. */
    ag_log_files parts;      /* what a replay reads, in order */
    ag_log_files all;        /* what a download holds: also the marker, and parts that compaction has replaced */
    int64_t size, modified;  /* These are the sum of the parts' sizes, and the newest part's time. */
    uint64_t identity;       /* It hashes in_progress and each part's name, size, and ETag or else time. */
    const ag_log_head *head; /* If set, access was granted on it, and a download fails at a log with another. */
} ag_log;

typedef struct {
    ag_log *items;
    size_t count;
} ag_logs;

/* Hidden files, checksum files and folder markers: never logs, whatever they hold. */
bool ag_log_name_is_ignored(const char *name);

/* Whether Spark or a vendor would give a log this name. */
bool ag_log_name_is_usual(const char *name);

/* Whether a file of this name would belong to the log that its directory is. */
bool ag_log_name_is_part(const char *name);

#define AG_ROLLING_PREFIX "eventlog_v2_"

/* Whether a directory of this name is a log, whatever it holds. */
bool ag_log_name_is_rolling(const char *name);

/* The logs at a path, in the arena: one, or one per attempt in a zip, or none for an empty file or a directory
 * that is no log. */
bool ag_logs_at(const char *path, ag_arena *arena, ag_logs *logs, ag_error *err);

typedef struct {
    bool is_log;      /* It is false only for a directory with neither a log's name nor a log's files. */
    uint64_t value;   /* It changes whenever the result of ag_logs_at would. */
    int64_t modified; /* This is the time of the newest file. */
} ag_log_stamp;

/* A cheap look at a path whose entry is known: it opens no file, and lists a directory unless the entry has its
 * children. */
bool ag_log_stamp_at(const char *path, const ag_source_entry *entry, ag_log_stamp *stamp, ag_error *err);

/* Both ag_log_stamp_at and ag_logs_at, from one look. The stamp is also set if only reading a file has failed. */
bool ag_logs_in(const char *path, const ag_source_entry *entry, ag_arena *arena, ag_logs *logs, ag_log_stamp *stamp,
                ag_error *err);

/* Begins to fetch the first bytes of remote files that are about to be read in this order, so that none of
 * them begins with a wait. */
void ag_log_files_prefetch(const ag_log_file *files, size_t count);
