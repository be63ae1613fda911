#include "schemas/summary.h"

AG_DEFINE(initiator, "Cause", AG_INITIATOR_FIELDS);
AG_DEFINE(span, "Span", AG_SPAN_FIELDS);
AG_DEFINE(job_summary, "JobSummary", AG_JOB_SUMMARY_FIELDS);
AG_DEFINE(stage_summary, "StageSummary", AG_STAGE_SUMMARY_FIELDS);
AG_DEFINE(sql_summary, "SqlSummary", AG_SQL_SUMMARY_FIELDS);
AG_DEFINE(job_page, "JobPage", AG_JOB_PAGE_FIELDS);
AG_DEFINE(stage_page, "StagePage", AG_STAGE_PAGE_FIELDS);
AG_DEFINE(sql_page, "SqlPage", AG_SQL_PAGE_FIELDS);
AG_DEFINE(task_page, "TaskPage", AG_TASK_PAGE_FIELDS);
AG_DEFINE(job_stage, "JobStage", AG_JOB_STAGE_FIELDS);
AG_DEFINE(stage_profile, "StageProfile", AG_STAGE_PROFILE_FIELDS);
AG_DEFINE(placed_task, "PlacedTask", AG_PLACED_TASK_FIELDS);
