/* Answers how a run would go at another size, or with findings mended. */
#pragma once

#include "insight/whatif/predictor.h"

/* Each number may be AG_NONE. With `executors`, `cores` are those of each. */
typedef struct {
    int64_t cores, executors, deadline;
    uint64_t mended_kinds; /* This has a bit for each kind of finding. */
} ag_whatif_question;

/* Leaves `runs` to the caller. It fails if the run's tasks do not fit the size, or it has no such finding. */
bool ag_answer_whatif(const ag_predictor *predictor, const ag_whatif_question *question, ag_whatif *answer,
                      ag_error *err);
