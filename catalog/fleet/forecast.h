/* Predicts and tunes a listed run, with what the other runs of its job show. Results are in its reader's arena.
 * Runs that lack a summary are replayed, so an answer is the same however much has been summarised. */
#pragma once

#include "catalog/fleet/baseline.h"
#include "insight/whatif/tuner.h"
#include "insight/whatif/whatif.h"

typedef struct {
    const ag_history *history;
    const ag_listed_log *log;
    ag_app_reader app;
} ag_forecast_subject;

bool ag_forecast(const ag_forecast_subject *run, const ag_whatif_question *question, ag_whatif *answer, ag_error *err);
ag_tuning ag_tune_run(const ag_forecast_subject *run, ag_tuning_question question);

/* Finds whether this run took the advice for the one before it, and whether the next took its own.
 * The history must keep each store open that it has opened. */
ag_follow_up_list ag_find_follow_ups(const ag_forecast_subject *run, ag_tuning_question question);
