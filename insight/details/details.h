/* Gathers the rows that a summary keeps of a run. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/details.h"

/* Diagnoses the run by its log alone, so that the result holds whatever is learnt from outside later. */
ag_diagnosis ag_diagnose_alone(const ag_app_reader *app);

/* Reads every stage, query and plan. The result is in the reader's arena. */
ag_details ag_read_details(const ag_app_reader *app, const ag_diagnosis *diagnosis);
