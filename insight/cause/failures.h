/* Finds the jobs, SQL executions, operations and streaming runs that failed. Each is blamed on the innermost part of it
 * that failed, so that one error is one group however many layers report it. */
#pragma once

#include "insight/cause/run_errors.h"
#include "schemas/job.h"

/* The errors of tasks must have been gathered. */
void ag_gather_failures(ag_run_errors *errors);

/* Before Spark 1.3, only a job's stages have times. This gives the job those of its last stage. */
void ag_fill_job_times(const ag_run_errors *errors, ag_job *job);
