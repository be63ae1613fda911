#include "insight/core/attempts.h"

bool ag_undo_overwrite(ag_reader *reader, ag_stage *stage)
{
    return !stage->hides_run || ag_read(reader, AG_OVERWRITTEN_STAGES, AG_KEY(stage->id, stage->attempt), stage) ||
           ag_reader_damaged(reader, AG_OVERWRITTEN_STAGES);
}

ag_i64_list ag_attempt_ids(ag_reader *reader, int64_t stage)
{
    ag_i64_list ids = {0};
    ag_scan *scan = ag_scan_begin(reader, AG_STAGES, AG_KEY(stage), AG_ASCENDING);
    ag_scan_unmask(scan);
    for (ag_stage attempt; ag_scan_next(scan, &attempt);)
        AG_APPEND(reader->arena, ids, attempt.attempt);
    ag_scan_end(scan);
    return ids;
}

static bool ran_for(const ag_stage *stage, const ag_job *job)
{
    if (!ag_stage_has_run(stage) || stage->submission_time > ag_or(job->completion_time, INT64_MAX))
        return false;
    AG_EACH (id, stage->job_ids)
        if (*id == job->id)
            return true;
    return false;
}

static void add_attempts(const ag_app_reader *app, const ag_job *job, int64_t id, ag_stage_list *attempts)
{
    size_t before = attempts->count;
    ag_i64_list numbers = ag_attempt_ids(app->reader, id);
    ag_stage record;
    const ag_stage *stage = &record;
    AG_EACH (number, numbers) {
        if (!ag_read(app->reader, AG_STAGES, AG_KEY(id, *number), &record) || !ag_undo_overwrite(app->reader, &record))
            return;
        if (ran_for(stage, job))
            AG_APPEND(app->reader->arena, *attempts, *stage);
    }
    if (numbers.count && attempts->count == before)
        AG_APPEND(app->reader->arena, *attempts,
                  (ag_stage){job->status == AG_JOB_RUNNING ? AG_STAGE_PENDING : AG_STAGE_SKIPPED, id, stage->attempt,
                             stage->tasks, .name = stage->name, .details = stage->details, .pool = stage->pool,
                             .graph = stage->graph, .origin = stage->origin, .job_ids = stage->job_ids});
}

ag_stage_list ag_job_attempts(const ag_app_reader *app, const ag_job *job)
{
    ag_i64_list ids = {0};
    AG_EACH (id, job->stage_ids)
        AG_APPEND(app->reader->arena, ids, *id);
    ag_sort_distinct(&ids);
    ag_stage_list attempts = {0};
    AG_EACH (id, ids)
        add_attempts(app, job, *id, &attempts);
    return attempts;
}
