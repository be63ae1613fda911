/* Stage attempts as they ran. */
#pragma once

#include "insight/core/app_reader.h"

/* Spark overwrites a stage that a later job lists again. This reads what it was, and is false if that fails. */
bool ag_undo_overwrite(ag_reader *reader, ag_stage *stage);

ag_i64_list ag_attempt_ids(ag_reader *reader, int64_t stage);

/* Lists the attempts that ran for the job, in key order. A stage with none is listed once, as skipped or pending. */
ag_stage_list ag_job_attempts(const ag_app_reader *app, const ag_job *job);
