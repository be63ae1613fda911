#include "insight/core/ends.h"

/* Evidence is sought only in the records that follow closely, so that the cost for each stage is constant. */
enum { MAX_LOOKAHEAD = 64 };

/* In an application that ended, Spark cancels the jobs that still run and logs that. So a job with no end that was
 * followed by one that succeeded has lost its end, and so has one in a log that lacks other events. */
static int64_t next_job_start(ag_reader *reader, int64_t job, int64_t after)
{
    const ag_store_meta *meta = ag_store_meta_of(reader->store);
    if (meta->summary.end_time == AG_NONE && !meta->counts.ends_without_start)
        return AG_NONE;
    int64_t start = AG_NONE;
    ag_scan *scan = ag_scan_begin(reader, AG_JOBS, AG_NO_KEY, AG_ASCENDING);
    ag_scan_unmask(scan);
    ag_scan_seek(scan, AG_KEY(job + 1));
    ag_job next;
    for (int i = 0; i < MAX_LOOKAHEAD && start == AG_NONE && ag_scan_next(scan, &next); i++)
        if (next.status == AG_JOB_SUCCEEDED && next.submission_time >= after)
            start = next.submission_time;
    ag_scan_end(scan);
    return start;
}

/* Gives a time by which the job was over, given that it was still at work at `last_seen`. */
static int64_t job_limit(ag_reader *reader, const ag_job *job, int64_t last_seen, ag_arena *arena)
{
    ag_execution query;
    if (job->status != AG_JOB_RUNNING)
        return ag_or(job->completion_time, last_seen);
    if (job->sql_id != AG_NONE && ag_read_unmasked(reader, AG_EXECUTIONS, AG_KEY(job->sql_id), &query, arena) &&
        query.completion_time != AG_NONE)
        return query.completion_time;
    return next_job_start(reader, job->id, last_seen);
}

/* A stage is submitted only when its parents are done. */
static int64_t child_start(ag_reader *reader, const ag_stage *stage, int64_t after, ag_arena *arena)
{
    int64_t start = AG_NONE;
    ag_scan *scan = ag_scan_begin(reader, AG_STAGES, AG_NO_KEY, AG_ASCENDING);
    ag_scan_unmask(scan);
    ag_scan_seek(scan, AG_KEY(stage->id + 1));
    ag_stage next;
    ag_stored_graph graph;
    for (int i = 0; i < MAX_LOOKAHEAD && start == AG_NONE && ag_scan_next(scan, &next); i++)
        if (ag_stage_has_run(&next) && next.submission_time >= after &&
            ag_value_decode(&ag_stored_graph_type, &graph, next.graph, arena))
            AG_EACH (parent, graph.parent_ids)
                start = *parent == stage->id ? next.submission_time : start;
    ag_scan_end(scan);
    return start;
}

int64_t ag_stage_end(ag_reader *reader, const ag_stage *stage)
{
    int64_t last_seen = AG_MAX(stage->last_task_time, stage->submission_time);
    if (stage->status != AG_STAGE_ACTIVE)
        return ag_or(stage->completion_time, last_seen);
    if (stage->tasks > 0 && stage->completed_indices >= stage->tasks)
        return last_seen;
    ag_arena arena = {0};
    int64_t end = child_start(reader, stage, last_seen, &arena);
    ag_job job; /* The last job to list a stage is the one that keeps it running. */
    if (end == AG_NONE && stage->job_ids.count &&
        ag_read_unmasked(reader, AG_JOBS, AG_KEY(stage->job_ids.items[stage->job_ids.count - 1]), &job, &arena))
        end = job_limit(reader, &job, last_seen, &arena);
    ag_arena_free(&arena);
    return end == AG_NONE ? end : AG_MAX(end, last_seen);
}

int64_t ag_job_end(ag_reader *reader, const ag_job *job)
{
    if (job->status != AG_JOB_RUNNING)
        return job->completion_time;
    int64_t result_stage = AG_NONE;
    AG_EACH (id, job->stage_ids)
        result_stage = AG_MAX(result_stage, *id);
    ag_arena arena = {0};
    ag_stage last;
    bool has_run = ag_read_unmasked(reader, AG_STAGES, AG_KEY(result_stage, 0), &last, &arena) &&
                   (last.status == AG_STAGE_COMPLETE || last.status == AG_STAGE_ACTIVE);
    int64_t end = has_run ? ag_stage_end(reader, &last) : job_limit(reader, job, INT64_MAX, &arena);
    ag_arena_free(&arena);
    return end;
}

int64_t ag_task_deadline(const ag_app_reader *app, int64_t stage, int64_t attempt)
{
    ag_arena arena = {0};
    ag_stage record;
    ag_key key = AG_KEY(stage, attempt);
    bool has_run = ag_read_unmasked(app->reader, AG_STAGES, key, &record, &arena) &&
                   (!record.hides_run || ag_read_unmasked(app->reader, AG_OVERWRITTEN_STAGES, key, &record, &arena));
    int64_t end = has_run ? ag_stage_end(app->reader, &record) : AG_NONE;
    ag_arena_free(&arena);
    return AG_MIN(ag_or(end, INT64_MAX), ag_app_end(app));
}
