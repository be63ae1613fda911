/* Takes apart the text of a failure: a task's, job's, query's or stream's, or an executor's reason for leaving. */
#pragma once

#include "base/str.h"

typedef enum {
    AG_SHAPE_THROWN,
    AG_SHAPE_PYTHON, /* thrown in Python */
    AG_SHAPE_FETCH,  /* a shuffle block could not be had */
    AG_SHAPE_LOSS,   /* an executor has gone */
} ag_error_shape;

enum { AG_MAX_CHAIN = 8 };

/* Its texts point into the one that was read. */
typedef struct {
    ag_error_shape shape;
    ag_str chain[AG_MAX_CHAIN]; /* a line for each exception, the outermost first; at least one */
    size_t depth;
    ag_str line;                  /* the last of them */
    ag_str reason;                /* of a loss, whole */
    ag_str executor, host;        /* that was lost, or fetched from; absent if the text does not say */
    int64_t stage, attempt, task; /* that the scheduler blames, or AG_NONE */
} ag_error_text;

ag_error_text ag_read_error(ag_str text);
ag_error_text ag_read_loss(ag_str reason);

ag_str ag_innermost_class(const ag_error_text *error); /* absent if no line has an error class */
