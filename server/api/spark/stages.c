#include <inttypes.h>

#include "schemas/stage.h"
#include "server/api/records.h"
#include "server/api/spark/tasks.h"
#include "store/task_quantiles.h"

typedef struct {
    bool has_details, has_summaries;
    ag_f64_list quantiles;
    uint32_t stage_statuses, task_statuses;
} stage_view;

static stage_view view_of(ag_request *request)
{
    return (stage_view){ag_param_flag(request, "details"), ag_param_flag(request, "withSummaries"),
                        ag_param_quantiles(request, "quantiles"), 0, ag_task_statuses(request, "taskStatus")};
}

/* The quantiles of one number of each executor's record, or of its peaks. Zeros if none has it. */
static ag_f64_list spread_of(ag_stage_executor_map executors, bool is_peak, size_t number, ag_f64_list quantiles,
                             ag_arena *arena)
{
    ag_i64_list values = {AG_ARENA_NEW(arena, int64_t, executors.count), 0};
    AG_EACH (executor, executors) {
        const int64_t *numbers = is_peak ? (const int64_t *)executor->value.peaks : (const int64_t *)&executor->value;
        if (numbers)
            values.items[values.count++] = numbers[number];
    }
    AG_SORT(values, ag_compare_i64s);
    ag_f64_list spread = {AG_ARENA_NEW(arena, double, quantiles.count), quantiles.count};
    for (size_t i = 0; values.count && i < quantiles.count; i++)
        spread.items[i] = (double)values.items[ag_quantile_rank(quantiles.items[i], values.count)];
    return spread;
}

static ag_executor_spread executor_spread(ag_stage_executor_map executors, ag_f64_list quantiles, ag_arena *arena)
{
    enum { TOTALS = offsetof(ag_stage_executor, is_blacklisted) / sizeof(int64_t) };
    _Static_assert(offsetof(ag_executor_spread, peaks) == (1 + TOTALS) * sizeof(ag_f64_list), "one list a total");
    ag_executor_spread spread = {quantiles};
    for (size_t i = 0; i < TOTALS; i++)
        ((ag_f64_list *)&spread)[1 + i] = spread_of(executors, false, i, quantiles, arena);
    for (size_t i = 0; i < AG_PEAK_COUNT; i++)
        AG_APPEND(arena, spread.peaks,
                  (ag_f64_list_entry){ag_field_name(&ag_peaks_type.fields()[i]),
                                      spread_of(executors, true, i, quantiles, arena)});
    return spread;
}

static void print_stage(ag_request *request, void *record, void *context)
{
    const stage_view *view = context;
    ag_stage stage = *(ag_stage *)record;
    ag_reader *reader = &request->reader;
    ag_stage_details details;
    if (!(view->has_details || view->has_summaries) ||
        !ag_read(reader, AG_STAGE_DETAILS, AG_KEY(stage.id, stage.attempt), &details))
        details = (ag_stage_details){0};
    ag_stage_executor_entry none;
    if (view->has_details) {
        stage.executors = details.executors.count ? details.executors : (ag_stage_executor_map){&none, 0};
        stage.speculation = details.speculation;
    }
    ag_task_spread of_tasks;
    ag_executor_spread of_executors;
    if (view->has_summaries &&
        ag_task_quantiles(reader, stage.id, stage.attempt, request->clock, view->quantiles, &of_tasks))
        stage.task_spread = &of_tasks;
    if (view->has_summaries && details.executors.count) {
        of_executors = executor_spread(details.executors, view->quantiles, reader->arena);
        stage.executor_spread = &of_executors;
    }

    ag_task_query tasks = {stage.id, stage.attempt, .statuses = view->task_statuses, .length = INT64_MAX,
                           .clock = request->clock};
    if (request->export) {
        if (view->has_details)
            stage.task_map = ag_collect_tasks(request, &tasks);
        ag_value_print(&ag_stage_type, &stage, &request->json);
        return;
    }
    ag_json_begin_object(&request->json);
    ag_record_print_fields(&ag_stage_type, &stage, &request->json);
    if (view->has_details) {
        ag_json_key(&request->json, AG_STR("tasks"));
        ag_json_begin_object(&request->json);
        ag_print_tasks(request, &tasks, true);
        ag_json_end_object(&request->json);
    }
    ag_json_end_object(&request->json);
}

/* As in Spark, the stage's counters decide, and not its tasks. */
static bool has_tasks_in(const ag_stage *stage, uint32_t statuses)
{
    int64_t others =
        stage->tasks - stage->failed_tasks - stage->killed_tasks - stage->active_tasks - stage->completed_tasks;
    return !statuses || (ag_set_allows(statuses, AG_TASK_FAILED) && stage->failed_tasks > 0) ||
           (ag_set_allows(statuses, AG_TASK_KILLED) && stage->killed_tasks > 0) ||
           (ag_set_allows(statuses, AG_TASK_RUNNING) && stage->active_tasks > 0) ||
           (ag_set_allows(statuses, AG_TASK_SUCCESS) && stage->completed_tasks > 0) ||
           (ag_set_allows(statuses, AG_TASK_UNKNOWN) && others > 0);
}

static void print_if_wanted(ag_request *request, void *record, void *context)
{
    const stage_view *view = context;
    const ag_stage *stage = record;
    if (ag_set_allows(view->stage_statuses, stage->status) &&
        (!view->has_details || has_tasks_in(stage, view->task_statuses)))
        print_stage(request, record, context);
}

/* Refuses an export with too large a row before its first rows have been sent. */
static void check_row_sizes(ag_request *request, ag_key key, const stage_view *view)
{
    if (!request->export || !view->has_details || view->task_statuses)
        return;
    ag_scan *scan = ag_scan_begin(&request->reader, AG_STAGES, key, AG_ASCENDING);
    for (ag_stage stage; ag_scan_next(scan, &stage);)
        if (ag_set_allows(view->stage_statuses, stage.status) &&
            stage.active_tasks + stage.completed_tasks + stage.failed_tasks + stage.killed_tasks > AG_MAX_TASKS_IN_ROW)
            ag_refuse_tasks_in_row(request, stage.id);
    ag_scan_end(scan);
}

static bool list_stages(ag_request *request)
{
    stage_view view = view_of(request);
    view.stage_statuses = ag_param_set(request, "status");
    check_row_sizes(request, AG_NO_KEY, &view);
    return ag_print_scan(request, ag_scan_begin(&request->reader, AG_STAGES, AG_NO_KEY, AG_DESCENDING), -1,
                         print_if_wanted, &view);
}

/* The stage's attempt numbers between commas. False if it has none. */
static bool find_attempts(ag_request *request, ag_str *attempts)
{
    ag_buf list = {0};
    ag_scan *scan = ag_scan_begin(&request->reader, AG_STAGES, AG_KEY(request->ids[0]), AG_ASCENDING);
    for (ag_stage stage; ag_scan_next(scan, &stage);)
        ag_buf_printf(&list, "%s%" PRId64, list.len ? "," : "", stage.attempt);
    ag_scan_end(scan);
    *attempts = ag_arena_str(&request->arena, ag_buf_str(&list));
    ag_buf_free(&list);
    return attempts->len || ag_fail(&request->err, AG_NOT_FOUND, "unknown stage: %" PRId64, request->ids[0]);
}

static bool list_attempts(ag_request *request)
{
    ag_str attempts;
    stage_view view = view_of(request);
    check_row_sizes(request, AG_KEY(request->ids[0]), &view);
    return find_attempts(request, &attempts) &&
           ag_print_scan(request, ag_scan_begin(&request->reader, AG_STAGES, AG_KEY(request->ids[0]), AG_ASCENDING), -1,
                         print_stage, &view);
}

static bool show_attempt(ag_request *request)
{
    ag_stage stage;
    ag_str attempts;
    if (!ag_read(&request->reader, AG_STAGES, AG_KEY(request->ids[0], request->ids[1]), &stage))
        return find_attempts(request, &attempts) &&
               ag_fail(&request->err, AG_NOT_FOUND, "unknown attempt for stage %" PRId64 ".  Found attempts: [%s]",
                       request->ids[0], attempts.ptr);
    stage_view view = view_of(request);
    print_stage(request, &stage, &view);
    return true;
}

#define VIEW_PARAMS(details)                                                                                      \
    {"details", AG_PARAM_FLAG, details, "Add every task, and each executor's totals"},                            \
        {"taskStatus", AG_PARAM_CHOICES, NULL, "With details, only tasks in these states", &ag_task_filter_type}, \
        {"withSummaries", AG_PARAM_FLAG, "false", "Add quantiles over tasks and over executors"},                 \
    {                                                                                                             \
        "quantiles", AG_PARAM_QUANTILES, "0.0,0.25,0.5,0.75,1.0", "Numbers from 0 to 1, between commas"           \
    }

const ag_route ag_stage_routes[] = {
    {"stages", AG_SCOPE_STORE, AG_VIEWERS, list_stages, &ag_stage_list_type, "All stage attempts, newest first",
     AG_PARAMS({"status", AG_PARAM_CHOICES, NULL, "Only stages in these states", &ag_stage_status_type},
               VIEW_PARAMS("false")),
     .is_sparks = true},
    {"stages/{stageId:number}", AG_SCOPE_STORE, AG_VIEWERS, list_attempts, &ag_stage_list_type,
     "The attempts of one stage", AG_PARAMS(VIEW_PARAMS("true")), .is_sparks = true},
    {"stages/{stageId:number}/{stageAttemptId:number}", AG_SCOPE_STORE, AG_VIEWERS, show_attempt, &ag_stage_type,
     "One stage attempt", AG_PARAMS(VIEW_PARAMS("true")), .is_sparks = true},
    {0},
};
