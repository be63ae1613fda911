/* Decides how the application ended, and which error is to blame. */
#pragma once

#include "insight/cause/run_errors.h"

typedef struct {
    int64_t code;
    const char *meaning;
    bool is_from_outside; /* No error in the log is to blame for it. */
} ag_driver_exit;

const ag_driver_exit *ag_driver_exit_of(int64_t code); /* Gives NULL if the code has no meaning of its own. */

typedef struct {
    ag_verdict verdict;
    ag_basis basis;
    bool has_cause, is_fatal, is_inferred;
    ag_error_kind kind;
    ag_group *group;    /* This is the root cause's. It is NULL if the log has no error to blame. */
    ag_occurrence seen; /* This is the root cause itself. */
    ag_failure failure; /* This is what failed because of it. Its group may be a symptom. */
    bool has_failure;   /* If not, `failure` is only an error in work that never ended. */
    int64_t later_jobs; /* These started after the failure. */
} ag_judgement;

/* Judges by the log alone, as if it will not grow. */
ag_judgement ag_judge(ag_run_errors *errors);

/* Finds what is to blame for a verdict that was reached on evidence from outside the log. */
ag_judgement ag_judge_as(ag_run_errors *errors, ag_verdict verdict);
