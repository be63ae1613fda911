#include "replay/state/state.h"

#include <math.h>
#include <stdio.h>

#include "redact/names.h"
#include "replay/state/live.h"

ag_state *ag_state_new(ag_writer *writer, const char *directory)
{
    ag_state *state = AG_NEW(ag_state);
    *state = (ag_state){writer, AG_NEW(ag_arena), .default_task_cpus = AG_CPU_PARTS, .sql = ag_sql_new(directory)};
    ag_summariser_init(&state->summariser);
    return state;
}

void ag_state_free(ag_state *state)
{
    if (!state)
        return;
    ag_rows_free(state);
    ag_stages_free(state);
    AG_MAP_EACH (entry, &state->jobs)
        ag_job_release(entry->value);
    ag_map_free(&state->jobs);
    ag_executors_free(state);
    ag_storage_free(state);
    ag_sql_free(state->sql);
    for (size_t subject = 0; subject < AG_COUNT(state->orders); subject++)
        free(state->orders[subject].items);
    ag_map_free(&state->names);
    ag_map_free(&state->task_cpus);
    ag_summariser_free(&state->summariser);
    ag_secrets_free(&state->secrets);
    ag_arena_free(state->scratch);
    free(state->scratch);
    free(state);
}

/* The figures are what one record of each kind takes on an ordinary log, with its maps and arenas. */
size_t ag_state_memory(const ag_state *state)
{
    enum {
        TASK = 600,
        EXECUTOR = 2000,
        JOB_OR_STAGE = 8000,
        TASK_GROUP = 64000,
        QUERY = 32000,
        BLOCK = 200,
        NAME = 64
    };
    return TASK * state->open_tasks.count + EXECUTOR * (state->executors.count + state->dead_executors.count) +
           JOB_OR_STAGE * (state->jobs.count + state->stage_slots.count) + TASK_GROUP * state->task_groups.count +
           QUERY * ag_sql_live_count(state) + BLOCK * ag_storage_block_count(state) + NAME * state->names.count +
           state->successes.arena.held + state->secrets.arena.held;
}

static bool is_cpu_amount(double cpus)
{
    return cpus >= 1.0 / AG_CPU_PARTS && cpus <= INT32_MAX;
}

static void on_environment(ag_state *state, const ag_settings *settings)
{
    char text[32];
    snprintf(text, sizeof text, "%.*s",
             AG_FMT(ag_str_or(ag_map_value(settings->spark, "spark.task.cpus"), AG_STR(""))));
    double cpus = strtod(text, NULL);
    if (is_cpu_amount(cpus))
        state->default_task_cpus = llround(cpus * AG_CPU_PARTS);
    ag_write(state->writer, AG_SETTINGS, AG_KEY(0), settings);
}

static void on_profile_added(ag_state *state, const ag_profile *profile)
{
    AG_EACH (request, profile->task_requests)
        if (ag_str_is(request->key, "cpus") && is_cpu_amount(request->value.amount))
            ag_map_put_id(&state->task_cpus, profile->id)->number = llround(request->value.amount * AG_CPU_PARTS);
    ag_write(state->writer, AG_PROFILES, AG_KEY(profile->id), profile);
}

/* Settings and statements name secrets. A job's description and a plan may hold a statement. */
static void learn_secrets(ag_secrets *secrets, const ag_event *event)
{
    if (event->kind == AG_EVENT_ENVIRONMENT)
        ag_learn_from_environment(secrets, event->body);
    else if (event->kind == AG_EVENT_JOB_START) {
        const ag_job_start *job = event->body;
        ag_learn_from_text(secrets, job->properties.description);
        ag_learn_from_text(secrets, job->properties.tags); /* Splitting at commas may part a name from its secret. */
    } else if (event->kind == AG_EVENT_SQL_START) {
        const ag_sql_start *query = event->body;
        ag_learn_from_settings(secrets, query->settings);
        ag_learn_from_text(secrets, query->description);
        ag_learn_from_text(secrets, query->plan_text);
    } else if (event->kind >= AG_EVENT_CONNECT_STARTED && event->kind <= AG_EVENT_THRIFT_CLOSED) {
        const ag_connect_operation *operation = event->body;
        ag_learn_from_text(secrets, operation->statement);
        ag_learn_from_text(secrets, operation->plan);
    }
}

void ag_state_apply(ag_state *state, const ag_event *event)
{
    const void *body = event->body;
    ag_summarise(&state->summariser, event);
    learn_secrets(&state->secrets, event);
    switch (event->kind) {
    case AG_EVENT_TASK_START:
        ag_on_task_start(state, body);
        break;
    case AG_EVENT_TASK_END:
        ag_on_task_end(state, body);
        break;
    case AG_EVENT_APP_START:
        state->start_time = ((const ag_app_start *)body)->time;
        ag_on_driver_logs(state, body);
        break;
    case AG_EVENT_ENVIRONMENT:
        on_environment(state, body);
        break;
    case AG_EVENT_PROFILE_ADDED:
        on_profile_added(state, body);
        break;
    case AG_EVENT_JOB_START:
        ag_on_job_start(state, body);
        break;
    case AG_EVENT_JOB_END:
        ag_on_job_end(state, body);
        break;
    case AG_EVENT_STAGE_SUBMITTED:
        ag_on_stage_submitted(state, body);
        break;
    case AG_EVENT_STAGE_COMPLETED:
        ag_on_stage_completed(state, body);
        ag_executors_forget_dead(state);
        break;
    case AG_EVENT_EXECUTOR_ADDED:
        ag_on_executor_added(state, body);
        break;
    case AG_EVENT_EXECUTOR_REMOVED:
        ag_on_executor_removed(state, body);
        break;
    case AG_EVENT_BLOCK_MANAGER_ADDED:
        ag_on_block_manager_added(state, body);
        break;
    case AG_EVENT_BLOCK_UPDATED:
        state->counts.block_updates++;
        ag_on_block_updated(state, &((const ag_block_updated *)body)->info);
        break;
    case AG_EVENT_RDD_UNPERSISTED:
        ag_on_rdd_unpersisted(state, ((const ag_rdd_unpersisted *)body)->id);
        break;
    case AG_EVENT_METRICS_UPDATE:
        ag_on_metrics_update(state, body);
        break;
    case AG_EVENT_STAGE_PEAKS:
        ag_on_stage_peaks(state, body);
        break;
    case AG_EVENT_EXCLUDED:
    case AG_EVENT_UNEXCLUDED:
        ag_on_exclusion(state, body, event->kind == AG_EVENT_EXCLUDED);
        break;
    case AG_EVENT_EXCLUDED_FOR_STAGE:
        ag_on_stage_exclusion(state, body);
        break;
    case AG_EVENT_PROCESS_ADDED:
        ag_on_process_added(state, body);
        break;
    case AG_EVENT_SQL_START ... AG_EVENT_SQL_END:
        ag_on_sql_event(state, event);
        break;
    case AG_EVENT_STREAM_STARTED ... AG_EVENT_STREAM_TERMINATED:
        ag_on_stream_event(state, event);
        break;
    case AG_EVENT_CONNECT_SESSION_START ... AG_EVENT_THRIFT_SESSION_END:
        ag_on_session_event(state, event);
        break;
    case AG_EVENT_CONNECT_STARTED ... AG_EVENT_THRIFT_CLOSED:
        ag_on_operation_event(state, event);
        break;
    default:
        break;
    }
    ag_arena_reset(state->scratch);
}

void ag_state_flush(const ag_state *state, ag_store_meta *meta)
{
    AG_MAP_EACH (entry, &state->jobs)
        ag_job_write(state, entry->value);
    ag_stages_flush(state);
    ag_rows_flush(state);
    ag_executors_flush(state);
    ag_storage_flush(state);
    ag_sql_flush(state);
    for (ag_subject subject = 0; subject < AG_COUNT(state->orders); subject++)
        ag_start_order_write(state->writer, subject, &state->orders[subject]);
    ag_arena_reset(state->scratch);
    ag_write(state->writer, AG_SECRETS, AG_KEY(0),
             &(ag_stored_secrets){ag_redaction_fingerprint(), state->secrets.values});
    meta->start_time = state->start_time;
    meta->counts = state->counts;
    meta->counts.unended += (int64_t)(state->jobs.count + state->stage_slots.count + ag_sql_live_count(state));
    meta->summary = state->summariser.summary;
}
