#include "server/api/spark/tasks.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/api/records.h"
#include "store/executor_logs.h"
#include "store/task_quantiles.h"

#define TASK_FILTERS(X) X(_, "RUNNING") X(_, "KILLED") X(_, "FAILED") X(_, "SUCCESS") X(_, "UNKNOWN")
typedef unsigned ag_task_filter;
AG_DEFINE_ENUM(task_filter, "TaskFilter", TASK_FILTERS);

uint32_t ag_task_statuses(const ag_request *request, const char *parameter)
{
    static const ag_task_status meant[] = {AG_TASK_RUNNING, AG_TASK_KILLED, AG_TASK_FAILED, AG_TASK_SUCCESS,
                                           AG_TASK_UNKNOWN};
    uint32_t given = ag_param_set(request, parameter), statuses = 0;
    for (unsigned i = 0; i < AG_COUNT(meant); i++)
        statuses |= (given >> i & 1) << meant[i];
    return statuses;
}

ag_task ag_task_of(ag_request *request, const ag_task_row *row, ag_arena *arena)
{
    int64_t clock = request->clock, duration = ag_task_duration(row, clock);
    ag_task task = {
        .id = row->id,
        .index = row->index,
        .attempt = row->attempt,
        .partition = row->partition,
        .launch_time = row->launch_time,
        .fetch_start = row->fetch_start > 0 ? row->fetch_start : AG_NONE,
        .duration = duration > 0 ? duration : AG_NONE,
        .executor = row->executor,
        .host = row->host,
        .status = (ag_task_status)row->status,
        .locality = row->locality,
        .speculative = row->speculative,
        .error = row->error,
        .metrics = row->has_metrics ? (ag_task_metrics *)&row->metrics : NULL,
        .logs = ag_executor_logs(&request->reader, ag_str_or(row->executor, AG_STR(""))),
        .getting_result_time = ag_task_getting_result_time(row, clock),
    };
    if (ag_task_is_finished(row->status) && row->has_metrics && duration > 0)
        task.scheduler_delay = ag_task_scheduler_delay(row, clock);
    if (row->accumulators.ptr && !ag_read_encoded(&request->reader, AG_TASK_BLOCKS, &ag_accumulator_list_type,
                                                  row->accumulators, &task.accumulators, arena))
        task.accumulators.count = 0;
    return task;
}

void ag_print_tasks(ag_request *request, const ag_task_query *query, bool is_keyed)
{
    ag_arena scratch = {0};
    ag_task_cursor *cursor = ag_task_cursor_open(&request->reader, query);
    for (const ag_task_row *row; ag_reply_flush(request) && (row = ag_task_cursor_next(cursor));
         ag_arena_reset(&scratch)) {
        char id[24];
        if (is_keyed)
            ag_json_key(&request->json, (ag_str){id, (size_t)snprintf(id, sizeof id, "%" PRId64, row->id)});
        ag_task task = ag_task_of(request, row, &scratch);
        ag_value_print(&ag_task_type, &task, &request->json);
    }
    ag_task_cursor_close(cursor);
    ag_arena_free(&scratch);
}

void ag_refuse_tasks_in_row(ag_request *request, int64_t stage)
{
    if (!request->reader.err.code)
        ag_fail(&request->reader.err, AG_BAD_REQUEST,
                "The tasks of stage %" PRId64 " are too much for one row of an export.  Ask with details=false, and "
                "export the route \"tasks\", which has a row for each.",
                stage);
}

ag_task_map ag_collect_tasks(ag_request *request, const ag_task_query *query)
{
    enum { MAX_BYTES = 256 << 20 };
    ag_arena *arena = request->reader.arena;
    ag_task_map tasks = {ag_arena_take(arena, 0), 0}; /* empty is not absent */
    ag_arena scratch = {0};
    ag_task_cursor *cursor = ag_task_cursor_open(&request->reader, query);
    for (const ag_task_row *row; (row = ag_task_cursor_next(cursor)); ag_arena_reset(&scratch)) {
        ag_task_entry entry = {ag_arena_printf(arena, "%" PRId64, row->id), ag_task_of(request, row, &scratch)};
        ag_value_own(&ag_task_type, &entry.value, arena);
        AG_APPEND(arena, tasks, entry);
        if (tasks.count > AG_MAX_TASKS_IN_ROW || arena->held > MAX_BYTES)
            ag_refuse_tasks_in_row(request, query->stage);
    }
    ag_task_cursor_close(cursor);
    ag_arena_free(&scratch);
    return tasks;
}

#define SORTINGS(X)        \
    X(BY_ID, "ID")         \
    X(SHORTEST, "runtime") \
    X(LONGEST, "-runtime") X(INCREASING, "INCREASING_RUNTIME") X(DECREASING, "DECREASING_RUNTIME")
AG_DECLARE_ENUM(task_sorting, SORTINGS);
AG_DEFINE_ENUM(task_sorting, "TaskSorting", SORTINGS);

static bool list_tasks(ag_request *request)
{
    int64_t sorting = ag_param_number(request, "sortBy"), length = ag_param_number(request, "length");
    ag_task_query query = {
        .stage = request->ids[0],
        .attempt = request->ids[1],
        .order = sorting == BY_ID ? (ag_measure){0} : (ag_measure)AG_METRIC(run_time),
        .direction = sorting == LONGEST || sorting == DECREASING ? AG_DESCENDING : AG_ASCENDING,
        .statuses = ag_task_statuses(request, "status"),
        .offset = ag_param_number(request, "offset"),
        .length = length < 0 ? INT64_MAX : length,
        .clock = request->clock,
    };
    ag_json_begin_array(&request->json);
    ag_print_tasks(request, &query, false);
    ag_json_end_array(&request->json);
    return true;
}

static bool summarise_tasks(ag_request *request)
{
    ag_task_spread spread;
    int64_t stage = request->ids[0], attempt = request->ids[1];
    if (!ag_task_quantiles(&request->reader, stage, attempt, request->clock, ag_param_quantiles(request, "quantiles"),
                           &spread))
        return ag_fail(&request->err, AG_NOT_FOUND, "No tasks reported metrics for %" PRId64 " / %" PRId64 " yet.",
                       stage, attempt);
    ag_value_print(&ag_task_spread_type, &spread, &request->json);
    return true;
}

const ag_route ag_task_routes[] = {
    {"stages/{stageId:number}/{stageAttemptId:number}/taskList", AG_SCOPE_STORE, AG_VIEWERS, list_tasks,
     &ag_task_list_type, "A page of a stage attempt's tasks",
     AG_PARAMS(
         AG_PAGE_PARAMS("20"),
         {"sortBy", AG_PARAM_CHOICE, "ID", "The order: by task id or by executor run time", &ag_task_sorting_type},
         {"status", AG_PARAM_CHOICES, NULL, "Only tasks in these states", &ag_task_filter_type}),
     .is_sparks = true},
    {"stages/{stageId:number}/{stageAttemptId:number}/taskSummary", AG_SCOPE_STORE, AG_VIEWERS, summarise_tasks,
     &ag_task_spread_type, "Quantiles of the metrics of a stage attempt's tasks",
     AG_PARAMS({"quantiles", AG_PARAM_QUANTILES, "0.05,0.25,0.5,0.75,0.95", "Numbers from 0 to 1, between commas"}),
     .is_sparks = true},
    {0},
};
