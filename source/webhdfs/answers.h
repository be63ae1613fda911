/* The JSON that WebHDFS answers with. These do no I/O, put their results into the arena, and fail with AG_IO. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *name; /* "" for the path that was asked about */
    bool is_directory, is_link;
    int64_t size, modified; /* milliseconds */
} ag_hdfs_status;

typedef struct {
    ag_hdfs_status *items;
    size_t count;
    bool has_more;
} ag_hdfs_statuses;

/* Reads the answer to GETFILESTATUS, LISTSTATUS or LISTSTATUS_BATCH. */
bool ag_hdfs_statuses_parse(ag_str text, ag_arena *arena, ag_hdfs_statuses *statuses, ag_error *err);

/* Both are "" if the text is no RemoteException. */
typedef struct {
    ag_str name, message;
} ag_hdfs_exception;

ag_hdfs_exception ag_hdfs_exception_parse(ag_str text, ag_arena *arena);

/* The answer to GETDELEGATIONTOKEN. Absent if it has no token. */
ag_str ag_hdfs_token_parse(ag_str text, ag_arena *arena);
