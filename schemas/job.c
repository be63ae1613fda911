#include "schemas/job.h"

AG_DEFINE_ENUM(job_status, "JobExecutionStatus", AG_JOB_STATUS_VALUES);
AG_DEFINE(job, "JobData", AG_JOB_FIELDS);
