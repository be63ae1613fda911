/* Shows one stage in depth, the stages of a job, and those of each scheduler pool. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/overview.h"

ag_stage_profile ag_profile_stage(const ag_app_reader *app, const ag_stage *stage);

ag_job_stage_list ag_job_graph(const ag_app_reader *app, const ag_job *job);

ag_scheduler_pool_list ag_list_pools(const ag_app_reader *app); /* They are sorted by name. */
