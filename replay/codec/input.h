/* Reads one file of a log from front to back, as it is, whether it lies in a directory or in a zip. */
#pragma once

#include "replay/codec/unzip.h"
#include "replay/log.h"

typedef struct {
    size_t len;
    char bytes[2048];
} ag_input_sample;

typedef struct {
    ag_source_file *file; /* one of these two is set */
    ag_unzip *zip;
    int64_t offset;
    ag_input_sample first, latest; /* of the bytes read from a file */
    int64_t size, modified;        /* as listed */
} ag_input;

bool ag_input_open(ag_input *input, const ag_log_file *file, ag_error *err);
void ag_input_close(ag_input *input); /* also after a failed open */

/* Adds up to `count` bytes to the buffer. Returns how many, 0 at the present end, or -1. */
int64_t ag_input_read(ag_input *input, ag_buf *into, size_t count, ag_error *err);

void ag_input_seek(ag_input *input, int64_t offset); /* not in a zip */

/* Goes on in `file`, if that holds what has been read so far. Sets *err only if it cannot be read. */
bool ag_input_resume(ag_input *input, const ag_log_file *file, ag_error *err);
