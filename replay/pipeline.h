/* Decodes and parses the files of a log on several threads, and hands over the batches one at a time, in log order. */
#pragma once

#include <stdatomic.h>

#include "replay/lines.h"
#include "replay/log.h"

/* The callbacks never run at once. One that returns false has set *err, and stops the pipeline. */
typedef struct {
    const ag_log_file *files;
    size_t file_count;
    /* In: the first file's decoder, to go on with, or NULL. Out: that of the last file given to end_file, or NULL. */
    ag_decoder *decoder;
    int threads; /* It may get fewer, or run on the caller's thread, which must have a deep stack. */
    const atomic_bool *is_cancelled;

    void *context;
    bool (*prepare)(void *context, ag_error *err); /* It runs first, while the threads already read ahead. */
    bool (*take_batch)(void *context, size_t file, const ag_batch *batch, int64_t offset, ag_error *err);
    bool (*end_file)(void *context, size_t file, ag_read_status how,
                     ag_error *err); /* *err comes with AG_READ_FAILED's cause */
} ag_pipeline;

bool ag_pipeline_run(ag_pipeline *pipeline, ag_error *err);
