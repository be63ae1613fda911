#include "replay/state/summary.h"

#include "base/clock.h"
#include "errors/trace.h"

/* The store cuts it much shorter, once its secrets are masked. */
enum { MAX_CAUSE = 64 << 10 };

void ag_summariser_init(ag_summariser *summariser)
{
    *summariser = (ag_summariser){0};
    ag_record_init(&ag_run_summary_type, &summariser->summary);
}

void ag_summariser_free(ag_summariser *summariser)
{
    ag_arena_free(&summariser->arena);
}

const ag_type *ag_summary_events(ag_event_kind kind)
{
    switch (kind) {
    case AG_EVENT_APP_START:
    case AG_EVENT_APP_END:
    case AG_EVENT_JOB_END:
    case AG_EVENT_SQL_END:
    case AG_EVENT_STREAM_TERMINATED:
    case AG_EVENT_CONNECT_SESSION_START ... AG_EVENT_THRIFT_CLOSED:
    case AG_EVENT_TASK_START:
    case AG_EVENT_EXECUTOR_ADDED:
    case AG_EVENT_EXECUTOR_REMOVED:
        return ag_every_event(kind);
    default:
        return NULL;
    }
}

static int64_t time_after(ag_str date, int64_t millis)
{
    int64_t time;
    return ag_date_parse(date, &time) ? time + millis : AG_NONE;
}

static int64_t time_of(const ag_event *event)
{
    switch (event->kind) {
    case AG_EVENT_TASK_START:
        return ((const ag_task_start *)event->body)->info.launch_time;
    case AG_EVENT_TASK_END:
        return ((const ag_task_end *)event->body)->info.finish_time;
    case AG_EVENT_APP_START:
        return ((const ag_app_start *)event->body)->time;
    case AG_EVENT_APP_END:
        return ((const ag_app_end *)event->body)->time;
    case AG_EVENT_JOB_START:
        return ((const ag_job_start *)event->body)->time;
    case AG_EVENT_JOB_END:
        return ((const ag_job_end *)event->body)->time;
    case AG_EVENT_STAGE_SUBMITTED:
    case AG_EVENT_STAGE_COMPLETED: {
        const ag_stage_info *info = &((const ag_stage_event *)event->body)->info;
        return AG_MAX(info->submission_time, info->completion_time);
    }
    case AG_EVENT_EXECUTOR_ADDED:
        return ((const ag_executor_added *)event->body)->time;
    case AG_EVENT_EXECUTOR_REMOVED:
        return ((const ag_executor_removed *)event->body)->time;
    case AG_EVENT_BLOCK_MANAGER_ADDED:
        return ((const ag_block_manager_added *)event->body)->time;
    case AG_EVENT_SQL_START:
        return ((const ag_sql_start *)event->body)->time;
    case AG_EVENT_SQL_END:
        return ((const ag_sql_end *)event->body)->time;
    case AG_EVENT_STREAM_STARTED:
    case AG_EVENT_STREAM_IDLE:
        return time_after(((const ag_stream_change *)event->body)->timestamp, 0);
    case AG_EVENT_STREAM_PROGRESS: {
        const ag_progress_core *core = &((const ag_stream_progress *)event->body)->progress.core;
        return time_after(core->timestamp, ag_batch_duration(core));
    }
    case AG_EVENT_CONNECT_SESSION_START ... AG_EVENT_THRIFT_SESSION_END:
        return ((const ag_connect_session *)event->body)->time;
    case AG_EVENT_CONNECT_STARTED ... AG_EVENT_THRIFT_CLOSED:
        return ((const ag_connect_operation *)event->body)->time;
    default:
        return AG_NONE;
    }
}

/* Returns whether it counts as a failure. */
static bool note_failure(ag_summariser *summariser, ag_str message)
{
    ag_run_summary *summary = &summariser->summary;
    message = ag_str_or(message, AG_STR("a job failed, and the log does not say why"));
    ag_str line = ag_str_first_line(message);
    if (ag_is_cancel(line))
        return false;
    if (!ag_is_shutdown(line) || !summary->ends_in_failure) {
        ag_arena_reset(&summariser->arena);
        summary->cause = ag_arena_str(&summariser->arena, ag_str_cut(ag_error_first_line(message), MAX_CAUSE));
    }
    return summary->ends_in_failure = true;
}

void ag_summarise(ag_summariser *summariser, const ag_event *event)
{
    ag_run_summary *summary = &summariser->summary;
    int64_t time = time_of(event);
    summary->last_event_time = AG_MAX(summary->last_event_time, time);
    if (event->kind == AG_EVENT_APP_END) {
        summary->end_time = time;
        summary->exit_code = ((const ag_app_end *)event->body)->exit_code;
    } else if (event->kind == AG_EVENT_JOB_END) {
        const ag_job_result *result = &((const ag_job_end *)event->body)->result;
        summary->ended_jobs++;
        if (ag_str_is(result->result, "JobSucceeded"))
            summary->ends_in_failure = false;
        else
            summary->failed_jobs += note_failure(summariser, result->exception.message);
    } else if (event->kind == AG_EVENT_SQL_END) {
        ag_str error = ((const ag_sql_end *)event->body)->error; /* absent before Spark 3.4, whatever the outcome */
        if (error.len)
            note_failure(summariser, error);
        else if (error.ptr)
            summary->ends_in_failure = false;
    } else if (event->kind == AG_EVENT_STREAM_TERMINATED && ((const ag_stream_change *)event->body)->exception.ptr)
        note_failure(summariser, ((const ag_stream_change *)event->body)->exception);
    summariser->serves_clients |=
        event->kind >= AG_EVENT_CONNECT_SESSION_START && event->kind <= AG_EVENT_THRIFT_CLOSED;
    summary->ends_in_failure &= !summariser->serves_clients;
}
