/* Weighs the clues: how the application ended, and which error is to blame. */
#pragma once

#include "insight/cause/clues.h"

typedef struct {
    int64_t code;
    const char *meaning;
    bool is_from_outside; /* so no error in the log is to blame */
} ag_driver_exit;

const ag_driver_exit *ag_driver_exit_of(int64_t code); /* NULL if the code has no meaning of its own */

typedef struct {
    ag_verdict verdict;
    bool has_cause, is_fatal, is_inferred;
    ag_error_kind kind;
    ag_group *group;    /* of the root cause; NULL if no error in the log is */
    ag_sighting seen;   /* the root cause itself */
    ag_failure failure; /* what came of it: its group may be a symptom */
    bool has_failure;   /* if not, `failure` is only an error in work that never ended */
    int64_t later_jobs; /* that started after the failure */
} ag_judgement;

ag_judgement ag_judge(ag_clues *clues, ag_outcome outcome);
