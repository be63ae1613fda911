#include "replay/state/live.h"

static ag_str_list distinct_tags(ag_str joined, ag_arena *arena)
{
    ag_str_list all = {0}, distinct = {0};
    for (ag_str tag; ag_str_split(&joined, ',', &tag);)
        if (tag.len)
            AG_APPEND(arena, all, tag);
    AG_SORT(all, ag_compare_strs);
    AG_EACH (tag, all)
        if (tag == all.items || !ag_str_eq(*tag, tag[-1]))
            AG_APPEND(arena, distinct, *tag);
    return distinct;
}

/* The oldest logs list only ids. */
static ag_stage_info_list stages_of(const ag_job_start *event, ag_arena *arena)
{
    ag_stage_info_list stages = event->stages;
    if (!stages.count)
        AG_EACH (id, event->stage_ids)
            AG_APPEND(arena, stages,
                      (ag_stage_info){.id = *id,
                                      .name = AG_STR("unknown"),
                                      .details = AG_STR("unknown"),
                                      .submission_time = AG_NONE,
                                      .completion_time = AG_NONE});
    return stages;
}

static void stop_running(ag_state *state, ag_live_job *job)
{
    AG_EACH (id, job->record.stage_ids)
        ag_stage_unlist_job(state, *id, job);
    ag_map_remove(&state->jobs, ag_map_find_id(&state->jobs, job->record.id));
}

void ag_on_job_start(ag_state *state, const ag_job_start *event)
{
    ag_live_job *duplicate = ag_map_get_id(&state->jobs, event->id);
    int64_t listed_in =
        duplicate ? duplicate->record.sql_id : AG_NONE; /* A repeated start is still one job of its query. */
    if (duplicate) {
        stop_running(state, duplicate);
        ag_job_release(duplicate);
    }

    ag_live_job *job = AG_NEW(ag_live_job);
    ag_job *record = &job->record;
    *record = (ag_job){
        .id = event->id,
        .description = event->properties.description,
        .submission_time = event->time > 0 ? event->time : AG_NONE,
        .completion_time = AG_NONE,
        .group = event->properties.group,
        .tags = distinct_tags(event->properties.tags, state->scratch),
        .sql_id = AG_NONE,
        .origin = AG_NO_ORIGIN,
    };
    job->refcount = 1;
    int64_t highest = INT64_MIN;
    ag_stage_info_list stages = stages_of(event, state->scratch);
    AG_EACH (info, stages) {
        AG_APPEND(state->scratch, record->stage_ids, info->id);
        record->tasks += info->completion_time == AG_NONE ? info->tasks : 0;
        if (info->id >= highest) {
            highest = info->id;
            record->name = info->name;
        }
        ag_stage_list_in_job(state, info, job);
    }
    ag_value_own(&ag_job_type, record, &job->arena);
    ag_map_put_id(&state->jobs, event->id)->value = job;

    ag_find_operation(state, record->tags, record->group, &record->origin);
    ag_find_batch(state, record->group, event->properties.query_id, event->properties.batch_id, &record->origin);
    ag_link_origin(state->writer, &record->origin, (ag_link){AG_SUBJECT_JOB, record->id});
    if (ag_str_to_i64(event->properties.sql_id, &record->sql_id) && record->sql_id != listed_in)
        ag_sql_add_job(state, record, stages);
}

void ag_on_job_end(ag_state *state, const ag_job_end *event)
{
    ag_live_job *job = ag_map_get_id(&state->jobs, event->id);
    state->counts.ends_without_start += !job;
    if (!job)
        return;
    job->record.status = ag_str_is(event->result.result, "JobSucceeded") ? AG_JOB_SUCCEEDED : AG_JOB_FAILED;
    job->record.completion_time = event->time > 0 ? event->time : AG_NONE;
    job->record.failure = ag_arena_str(&job->arena, event->result.exception.message);
    ag_sql_end_job(state, &job->record);
    stop_running(state, job);
    ag_job_write(state, job);
    ag_job_release(job);
}
