/* Parses the text of a failure: a JVM stack trace, a Python traceback, or the reason why an executor was removed. */
#pragma once

#include "errors/loss.h"

typedef enum {
    AG_SHAPE_THROWN,
    AG_SHAPE_PYTHON, /* It was thrown in Python. */
    AG_SHAPE_FETCH,  /* A shuffle block could not be fetched. */
    AG_SHAPE_LOSS,   /* An executor was lost. */
} ag_error_shape;

enum { AG_MAX_CHAIN = 8 };

/* These texts point into the one that was parsed. */
typedef struct {
    ag_error_shape shape;
    ag_str chain[AG_MAX_CHAIN]; /* Each exception has a line here, the outermost first. There is at least one. */
    size_t depth;
    ag_str line;                  /* This is the last line of the chain. */
    ag_loss_text loss;            /* This is set for a loss. */
    ag_str executor, host;        /* This executor was lost, or fetched from. Either may be absent. */
    int64_t stage, attempt, task; /* The scheduler blames this task. Each may be AG_NONE. */
} ag_error_text;

ag_error_text ag_read_error(ag_str text);
ag_error_text ag_read_loss(ag_str reason);

/* Returns the first line, or the exception's line if a Python traceback begins there. */
ag_str ag_error_first_line(ag_str text);

/* Spark logs a cancel as a failure, and only the message's first line tells them apart. A shutdown is no cancel. */
bool ag_is_shutdown(ag_str line);
bool ag_is_cancel(ag_str line);

/* Whether a task attempt ended only because another had succeeded, or was allowed to commit. */
bool ag_is_superseded(ag_str text);

/* These return the DIVIDE_BY_ZERO of a message that holds "[DIVIDE_BY_ZERO]", or an absent text. */
ag_str ag_error_class(ag_str message);
ag_str ag_innermost_class(const ag_error_text *error);
