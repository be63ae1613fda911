/* Proposes the settings for a run's next time. */
#pragma once

#include "insight/whatif/predictor.h"
#include "schemas/diagnosis.h"

typedef struct {
    ag_goal goal;
    int64_t deadline; /* Only that goal has one. */
} ag_tuning_question;

/* Sets the goal of a question that has its deadline. Either may be AG_NONE. It fails if the two do not go together. */
bool ag_choose_goal(int64_t goal, ag_tuning_question *question, ag_error *err);

/* `errors` is the run's diagnosis, which needs no findings, and `recent` is of the job's runs before it.
 * The result is in the reader's arena. It leaves the ids in `measured`, and the follow-ups, to the caller. */
ag_tuning ag_tune(const ag_predictor *predictor, const ag_diagnosis *errors, ag_footprint_list recent,
                  ag_tuning_question question);
