#include "insight/cause/detail.h"

#include <inttypes.h>

#include "errors/frames.h"
#include "insight/core/executions.h"
#include "insight/core/items.h"
#include "insight/core/statement.h"
#include "insight/core/walk.h"
#include "schemas/session.h"
#include "schemas/streaming.h"
#include "store/executor_logs.h"

enum { MAX_TRACE = 64 << 10, MAX_MESSAGE = 1000, MAX_SETTINGS = 30 };

static bool read_job(const ag_run_errors *errors, int64_t id, ag_job *job)
{
    return id != AG_NONE && ag_read(errors->app->reader, AG_JOBS, AG_KEY(id), job);
}

static bool read_query(const ag_run_errors *errors, int64_t id, ag_execution *query)
{
    return id != AG_NONE && ag_read(errors->app->reader, AG_EXECUTIONS, AG_KEY(id), query);
}

/* Several jobs may share a stage, so this takes the last that had started. */
static void locate_job(const ag_run_errors *errors, ag_occurrence *seen)
{
    ag_item_record record;
    if (!ag_item_read(errors->app, &ag_stage_items, seen->stage, seen->attempt, &record))
        return;
    ag_job job;
    AG_EACH (id, record.stage.job_ids)
        if (*id > seen->job && read_job(errors, *id, &job) && job.submission_time <= seen->time) {
            seen->job = job.id;
            seen->sql = job.sql_id;
        }
    seen->origin = record.stage.origin;
}

/* No task failed, so this takes the stage that failed with the job. */
static void locate_stage(const ag_run_errors *errors, ag_occurrence *seen)
{
    ag_job job;
    if (!read_job(errors, seen->job, &job))
        return;
    AG_EACH (id, job.stage_ids) {
        ag_scan *scan = ag_scan_begin(errors->app->reader, AG_STAGES, AG_KEY(*id), AG_DESCENDING);
        ag_stage stage;
        if (ag_scan_next(scan, &stage) && stage.status == AG_STAGE_FAILED && stage.id > seen->stage) {
            seen->stage = stage.id;
            seen->attempt = stage.attempt;
        }
        ag_scan_end(scan);
    }
}

void ag_locate(const ag_run_errors *errors, ag_occurrence *seen)
{
    if (seen->job == AG_NONE && seen->stage != AG_NONE)
        locate_job(errors, seen);
    else if (seen->stage == AG_NONE)
        locate_stage(errors, seen);
}

static ag_str label_of(ag_arena *arena, const ag_finding_link *link, const ag_origin_links *origin)
{
    const ag_operation_link *operation = origin->connect ? origin->connect : origin->thrift;
    if (link->task != AG_NONE)
        return ag_arena_printf(arena, "task %" PRId64 " of stage %" PRId64 ".%" PRId64, link->task, link->stage,
                               link->attempt);
    if (link->executor.ptr)
        return ag_arena_printf(arena, "executor %.*s", AG_FMT(link->executor));
    if (link->job != AG_NONE)
        return ag_arena_printf(arena, "job %" PRId64, link->job);
    if (link->sql_id != AG_NONE)
        return ag_arena_printf(arena, "SQL execution %" PRId64, link->sql_id);
    if (operation)
        return ag_arena_printf(arena, "operation %.*s", AG_FMT(operation->operation_id));
    return link->run_id.ptr ? ag_arena_printf(arena, "streaming run %.*s", AG_FMT(link->run_id)) : AG_STR("the driver");
}

ag_error_place ag_place_of(const ag_run_errors *errors, const ag_occurrence *seen)
{
    ag_origin_links origin = ag_initiator_of(errors->app->reader, &seen->origin).links;
    ag_finding_link link = {.job = seen->job,
                            .stage = seen->stage,
                            .attempt = seen->attempt,
                            .task = seen->task,
                            .sql_id = seen->sql,
                            .node = AG_NONE,
                            .executor = seen->executor ? seen->executor->id : AG_NO_STR,
                            .run_id = origin.batch ? origin.batch->run_id : AG_NO_STR};
    if (seen->origin.batch == AG_NONE)
        origin.batch = NULL;
    link.label = label_of(errors->arena, &link, &origin);
    return (ag_error_place){link, origin};
}

static ag_str source_text(const ag_run_errors *errors, const ag_occurrence *seen)
{
    ag_reader *reader = errors->app->reader;
    const ag_origin *origin = &seen->origin;
    ag_job job;
    ag_execution query;
    ag_operation operation;
    ag_stream_run run;
    switch (seen->source) {
    case AG_SOURCE_EXECUTOR:
        return seen->executor->reason;
    case AG_SOURCE_JOB:
        return read_job(errors, seen->job, &job) ? job.failure : AG_NO_STR;
    case AG_SOURCE_SQL:
        return read_query(errors, seen->sql, &query) ? ag_execution_error(reader, &query) : AG_NO_STR;
    case AG_SOURCE_OPERATION:
        return ag_read(reader, AG_OPERATIONS, AG_KEY(origin->operation_subject, origin->operation), &operation)
                   ? operation.detail
                   : AG_NO_STR;
    case AG_SOURCE_RUN:
        return ag_read(reader, AG_RUNS, AG_KEY(origin->run), &run) ? run.exception : AG_NO_STR;
    case AG_SOURCE_SUMMARY:
        return errors->meta->summary.cause;
    default:
        return AG_NO_STR;
    }
}

/* Both ends of a trace matter: the error is at its head, and the innermost cause near its foot. */
static ag_str fit_trace(ag_arena *arena, ag_str trace)
{
    if (trace.len <= MAX_TRACE)
        return trace;
    ag_str head = ag_str_cut(trace, MAX_TRACE / 2);
    ag_str foot = ag_str_from(trace, ag_str_cut(trace, trace.len - MAX_TRACE / 2).len);
    return ag_arena_printf(arena, "%.*s\n[%zu bytes are left out]\n%.*s", AG_FMT(head), trace.len - head.len - foot.len,
                           AG_FMT(foot));
}

ag_str ag_message_of(const ag_error_text *error, ag_arena *arena)
{
    ag_str line = error->line.len ? ag_str_cut(error->line, MAX_MESSAGE) : AG_STR("the log has no message");
    ag_str container = ag_str_cut(error->loss.container, MAX_MESSAGE);
    return container.ptr ? ag_arena_printf(arena, "container %.*s ended with %.*s", AG_FMT(container), AG_FMT(line))
                         : line;
}

static void add_texts(const ag_run_errors *errors, const ag_occurrence *seen, ag_error_detail *detail)
{
    bool is_reason = seen->source == AG_SOURCE_EXECUTOR;
    ag_str text = AG_NO_STR;
    if (seen->task != AG_NONE && !is_reason)
        text = ag_read_task_error(errors->app, AG_KEY(seen->stage, seen->attempt), seen->task);
    text = ag_str_trim(text.len ? text : source_text(errors, seen));
    ag_error_text error = is_reason ? ag_read_loss(text) : ag_read_error(text);
    detail->message = ag_message_of(&error, errors->arena);
    detail->frame = ag_str_cut(ag_user_frame(text), MAX_MESSAGE);
    if (detail->frame.ptr && ag_kind_is(detail->kind, AG_UNKNOWN))
        detail->next_step = ag_arena_printf(errors->arena, "Start in your own code, at %.*s.", AG_FMT(detail->frame));
    detail->error_class = ag_innermost_class(&error);
    for (size_t i = 0; i + 1 < error.depth; i++)
        AG_APPEND(errors->arena, detail->wrappers, ag_str_cut(error.chain[i], MAX_MESSAGE));
    if (!ag_str_eq(text, detail->message) && text.len)
        detail->trace = fit_trace(errors->arena, text);
}

static bool begins_with_any(ag_str key, const char *const *beginnings)
{
    while (beginnings && *beginnings && !ag_str_starts(key, *beginnings))
        beginnings++;
    return beginnings && *beginnings;
}

/* What a query changed comes before what the application began with. */
static ag_text_map related_settings(const ag_run_errors *errors, ag_error_kind kind, const ag_occurrence *seen)
{
    ag_execution query;
    ag_text_map sources[] = {read_query(errors, seen->sql, &query) ? query.settings : (ag_text_map){0},
                             errors->settings};
    ag_text_map related = {0};
    for (size_t i = 0; i < AG_COUNT(sources); i++)
        AG_EACH (setting, sources[i]) {
            if (related.count == MAX_SETTINGS || !begins_with_any(setting->key, ag_error_kinds[kind].settings))
                continue;
            ag_str key = ag_arena_str(errors->arena, setting->key);
            ag_str value = ag_arena_str(errors->arena, setting->value);
            if (!ag_map_value(related, key.ptr).ptr)
                AG_APPEND(errors->arena, related, (ag_text_entry){key, ag_str_cut(value, MAX_MESSAGE)});
        }
    AG_SORT(related, ag_compare_strs);
    return related;
}

static void add_executor(const ag_run_errors *errors, const ag_known_executor *executor, ag_error_executor_list *list)
{
    AG_EACH (listed, *list)
        if (ag_str_eq(listed->id, executor->id))
            return;
    ag_error_executor shown = {executor->id, executor->host, executor->reason.ptr ? executor->loss.time : AG_NONE};
    ag_text_map logs = ag_executor_logs(errors->app->reader, executor->id);
    AG_EACH (log, logs)
        AG_APPEND(errors->arena, shown.logs, (ag_text_entry){ag_arena_str(errors->arena, log->key), log->value});
    AG_APPEND(errors->arena, *list, shown);
}

/* The driver's log is the place to look if no executor is at fault. */
static ag_error_executor_list executors_of(const ag_run_errors *errors, const ag_group *group,
                                           const ag_occurrence *seen)
{
    ag_error_executor_list list = {0};
    if (seen->executor)
        add_executor(errors, seen->executor, &list);
    for (size_t i = 0; group && i < group->executors.count && list.count < AG_MAX_GROUP_EXECUTORS; i++)
        add_executor(errors, group->executors.items[i], &list);
    const ag_known_executor *driver = ag_map_get(&errors->executors, AG_STR("driver"));
    if (!list.count && driver && ag_executor_logs(errors->app->reader, driver->id).count)
        add_executor(errors, driver, &list);
    return list;
}

ag_error_detail ag_detail_of(const ag_run_errors *errors, ag_error_kind kind, const ag_group *group,
                             const ag_occurrence *seen)
{
    ag_error_detail detail = {
        .kind = kind,
        .title = ag_str_of(ag_error_kinds[kind].title),
        .place = ag_place_of(errors, seen),
        .next_step = ag_str_of(ag_error_kinds[kind].next_step),
        .settings = related_settings(errors, kind, seen),
        .executors = executors_of(errors, group, seen),
    };
    add_texts(errors, seen, &detail);
    return detail;
}
