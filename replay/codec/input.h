/* Reads one file of a log from front to back, as it is, whether it lies in a directory or in a zip. */
#pragma once

#include "base/buf.h"
#include "replay/codec/unzip.h"

typedef struct {
    const char *path; /* For a member of a zip, this is the zip's path. */
    const char *name; /* for messages and downloads: the file's name, after its directory's if it is one of several */
    int member;       /* its place in the zip, or -1 */
    int64_t index;    /* its number in a rolling log */
    bool is_compact;
    int64_t size, modified; /* as in ag_source_entry */
    const char *etag;       /* It is NULL on storage without ETags. */
    int64_t zip_size;
    bool may_grow;
    int64_t member_offset; /* for ag_unzip_open_at */
    int member_count;      /* The zip has this many members. */
} ag_log_file;

ag_source_version ag_log_file_version(const ag_log_file *file); /* A member has its zip's version. */

typedef struct {
    size_t len;
    char bytes[2048];
} ag_input_sample;

typedef struct {
    ag_source_file *file; /* One of these two is set. */
    ag_unzip *zip;
    int64_t offset;
    ag_input_sample first, latest; /* These samples tell whether a file was replaced. */
    int64_t size, modified;
} ag_input;

bool ag_input_open(ag_input *input, const ag_log_file *file, ag_error *err);
void ag_input_close(ag_input *input); /* Call it after a failed open too. */

/* Adds up to `count` bytes to the buffer. Returns how many, 0 at the present end, or -1. */
int64_t ag_input_read(ag_input *input, ag_buf *into, size_t count, ag_error *err);

void ag_input_seek(ag_input *input, int64_t offset); /* A zip member cannot seek. */

/* Goes on in `file`, if that holds what has been read so far. Sets *err only if it cannot be read. */
bool ag_input_resume(ag_input *input, const ag_log_file *file, ag_error *err);
