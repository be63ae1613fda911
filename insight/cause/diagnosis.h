/* Why an application failed, and why it was slow. */
#pragma once

#include "insight/cause/standing.h"
#include "insight/core/app_reader.h"
#include "schemas/diagnosis.h"

/* This is all that the listing keeps of a diagnosis. */
ag_ending ag_judge_ending(const ag_app_reader *app);

/* Leaves the application's ids, name, user and version to the caller. */
ag_diagnosis ag_diagnose(const ag_app_reader *app, const ag_circumstances *around);

/* This one also leaves out the findings and the critical path. */
ag_diagnosis ag_diagnose_errors(const ag_app_reader *app, const ag_circumstances *around);
