/* Tasks by their own values. Spark's routes sort a failed task by the negative of its metrics. */
#include <inttypes.h>

#include "insight/core/ends.h"
#include "insight/views/task_filter.h"
#include "server/api/common.h"
#include "server/api/records.h"
#include "server/api/spark/tasks.h"
#include "server/export/export.h"
#include "store/task_quantiles.h"

#define COLUMNS(X)                                                                                                 \
    X("id", AG_NUMBER(id))                                                                                         \
    X("index", AG_NUMBER(index))                                                                                   \
    X("attempt", AG_NUMBER(attempt))                                                                               \
    X("status", {AG_BY_STATUS})                                                                                    \
    X("locality", AG_TEXT(locality))                                                                               \
    X("executorId", AG_TEXT(executor))                                                                             \
    X("host", AG_TEXT(host))                                                                                       \
    X("launchTime", AG_NUMBER(launch_time))                                                                        \
    X("duration", {AG_BY_DURATION})                                                                                \
    X("schedulerDelay", {AG_BY_SCHEDULER_DELAY})                                                                   \
    X("gettingResultTime", {AG_BY_GETTING_RESULT_TIME})                                                            \
    X("deserializeTime", AG_NUMBER(metrics.deserialize_time))                                                      \
    X("runTime", AG_NUMBER(metrics.run_time))                                                                      \
    X("cpuTime", AG_NUMBER(metrics.cpu_time))                                                                      \
    X("gcTime", AG_NUMBER(metrics.gc_time))                                                                        \
    X("serializeTime", AG_NUMBER(metrics.serialize_time))                                                          \
    X("peakMemory", AG_NUMBER(metrics.peak_memory))                                                                \
    X("inputBytes", AG_NUMBER(metrics.input.bytes))                                                                \
    X("outputBytes", AG_NUMBER(metrics.output.bytes))                                                              \
    X("shuffleReadBytes",                                                                                          \
      {AG_BY_COLUMN_SUM, AG_NUMBER_COLUMN(metrics.read.local_bytes), AG_NUMBER_COLUMN(metrics.read.remote_bytes)}) \
    X("shuffleRemoteBytes", AG_NUMBER(metrics.read.remote_bytes))                                                  \
    X("fetchWaitTime", AG_NUMBER(metrics.read.wait_time))                                                          \
    X("shuffleWriteBytes", AG_NUMBER(metrics.write.bytes))                                                         \
    X("shuffleWriteTime", AG_NUMBER(metrics.write.time))                                                           \
    X("memoryBytesSpilled", AG_NUMBER(metrics.memory_spilled))                                                     \
    X("diskBytesSpilled", AG_NUMBER(metrics.disk_spilled))                                                         \
    X("error", AG_TEXT(error))
AG_DEFINE_TASK_COLUMNS("TaskSort", COLUMNS);

/* A task whose result is being fetched still runs. */
static uint32_t wanted_statuses(const ag_request *request)
{
    uint32_t statuses = ag_task_statuses(request, "status");
    return statuses >> AG_TASK_RUNNING & 1 ? statuses | 1U << AG_TASK_GET_RESULT : statuses;
}

static bool list_tasks(ag_request *request)
{
    ag_task_query query = {request->ids[0],
                           request->ids[1],
                           measures[ag_param_number(request, "sortBy")],
                           (ag_direction)ag_param_number(request, "order"),
                           .offset = ag_param_number(request, "offset"),
                           .is_natural = true};
    if (!ag_param_within(request, "length", 0, AG_MAX_PAGE_LENGTH, &query.length) ||
        !ag_read_path_item(request, &ag_stage_items, &(ag_item_record){0}))
        return false;
    ag_task_criteria criteria = {wanted_statuses(request),
                                 ag_param_text(request, "executorId"),
                                 ag_param_text(request, "text"),
                                 ag_param_window(request),
                                 {ag_param_number(request, "minDuration"), ag_param_number(request, "maxDuration")}};
    ag_app_reader app = ag_app_reader_of(request);
    query.clock = request->clock = ag_task_deadline(&app, query.stage, query.attempt);
    ag_buf kept = {0};
    int64_t total = ag_filter_tasks(&app, AG_KEY(query.stage, query.attempt), &criteria, &kept);
    query.kept = (const uint8_t *)kept.data;

    ag_json_begin_object(&request->json);
    ag_json_key(&request->json, AG_STR("total"));
    ag_json_integer(&request->json, total);
    ag_json_key(&request->json, AG_STR("items"));
    ag_json_begin_array(&request->json);
    if (query.offset < total)
        ag_print_tasks(request, &query, false);
    ag_json_end_array(&request->json);
    ag_json_end_object(&request->json);
    ag_buf_free(&kept);
    return true;
}

/* A few tasks at a time, since both the store and Arrow work faster along their columns. */
typedef struct {
    ag_request *request;
    uint32_t statuses;
    int64_t to_skip, left; /* a negative `left` never runs out */
    ag_arena arena;
    ag_task_row rows[AG_EXPORT_RUN];
    ag_placed_task tasks[AG_EXPORT_RUN];
} task_stream;

/* Returns how many of the block's rows it has dealt with. */
static size_t print_run(task_stream *stream, ag_walk *walk, size_t first)
{
    ag_task_block *block = &walk->block;
    enum { MAX_TEXT = 64 << 10 };
    size_t available = AG_MIN(block->rows - first, (size_t)AG_EXPORT_RUN), used = 0, count = 0, text = 0;
    ag_task_block_rows(block, first, available, stream->rows);
    ag_arena_reset(&stream->arena);
    while (used < available && stream->left && text < MAX_TEXT) {
        const ag_task_row *row = &stream->rows[used++];
        if (!ag_set_allows(stream->statuses, (unsigned)row->status) || stream->to_skip-- > 0)
            continue;
        if (!ag_task_is_finished(row->status))
            stream->request->clock = ag_walk_deadline(walk);
        stream->tasks[count++] =
            (ag_placed_task){block->stage, block->attempt, ag_task_of(stream->request, row, &stream->arena)};
        text += row->error.len + row->accumulators.len;
        stream->left--;
    }
    ag_values_print(&ag_placed_task_type, stream->tasks, count, &stream->request->json);
    return used;
}

/* In the store's own order, so nothing is sorted, and only one block is held. */
static bool list_all_tasks(ag_request *request)
{
    int64_t stage = ag_param_number(request, "stageId");
    task_stream stream = {request, wanted_statuses(request), ag_param_number(request, "offset"),
                          ag_param_number(request, "length")};
    ag_app_reader app = ag_app_reader_of(request);
    ag_walk *walk = (ag_set_allows(stream.statuses, AG_TASK_SUCCESS) ? ag_walk_begin : ag_walk_begin_unsuccessful)(
        &app, stage == AG_NONE ? AG_NO_KEY : AG_KEY(stage));
    ag_json_begin_array(&request->json);
    while (stream.left && ag_reply_flush(request) && ag_walk_next(walk))
        for (size_t place = 0; place < walk->block.rows && stream.left && ag_reply_flush(request);)
            place += print_run(&stream, walk, place);
    ag_json_end_array(&request->json);
    ag_walk_end(walk);
    ag_arena_free(&stream.arena);
    return true;
}

static bool show_task(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    ag_walk *walk = ag_walk_begin(&app, AG_NO_KEY);
    size_t place;
    bool exists = ag_walk_to_task(walk, request->ids[0], &place);
    if (exists) {
        ag_task_row row;
        ag_task_block_row(&walk->block, place, &row);
        request->clock = ag_walk_deadline(walk);
        ag_task task = ag_task_of(request, &row, &request->arena);
        ag_reply_with(request, &(ag_placed_task){walk->block.stage, walk->block.attempt, task});
    }
    ag_walk_end(walk);
    return exists || ag_fail(&request->err, AG_NOT_FOUND, "unknown task: %" PRId64, request->ids[0]);
}

static bool show_quantiles(ag_request *request)
{
    ag_task_spread spread;
    int64_t stage = request->ids[0], attempt = request->ids[1];
    if (!ag_success_quantiles(&request->reader, stage, attempt, ag_param_quantiles(request, "quantiles"), &spread))
        return ag_fail(&request->err, AG_NOT_FOUND, "No task of stage %" PRId64 ".%" PRId64 " has succeeded.", stage,
                       attempt);
    return ag_reply_with(request, &spread);
}

const ag_route ag_task_query_routes[] = {
    {AG_STAGE_PATH "/tasks", AG_SCOPE_STORE, AG_VIEWERS, list_tasks, &ag_task_page_type,
     "A sorted, filtered page of a stage attempt's tasks, and how many pass the filters",
     AG_PARAMS(AG_BOUNDED_PAGE_PARAMS, {"sortBy", AG_PARAM_CHOICE, "id", "Ids break ties", &column_type},
               AG_ORDER_PARAM("asc"),
               {"status", AG_PARAM_CHOICES, NULL, "Only tasks in these states", &ag_task_filter_type},
               {"text", AG_PARAM_TEXT, NULL, "A task's or executor's id, or part of an error, host or locality"},
               {"executorId", AG_PARAM_TEXT, NULL, "Only this executor's"}, AG_WINDOW_PARAMS,
               {"minDuration", AG_PARAM_COUNT, NULL, "Only those that took at least this many milliseconds"},
               {"maxDuration", AG_PARAM_COUNT, NULL, "Only those that took at most this many"})},
    {AG_STAGE_PATH "/quantiles", AG_SCOPE_STORE, AG_VIEWERS, show_quantiles, &ag_task_spread_type,
     "Quantiles of the metrics of a stage attempt's successful tasks, and of no others",
     AG_PARAMS({"quantiles", AG_PARAM_QUANTILES, "0,0.25,0.5,0.75,1", "Numbers from 0 to 1, between commas"})},
    {"tasks", AG_SCOPE_STORE, AG_VIEWERS, list_all_tasks, &ag_placed_task_list_type,
     "All tasks, stage attempt by stage attempt",
     AG_PARAMS(AG_PAGE_PARAMS("-1"), {"stageId", AG_PARAM_COUNT, NULL, "Only this stage's"},
               {"status", AG_PARAM_CHOICES, NULL, "Only tasks in these states", &ag_task_filter_type}),
     .defaults_to_newest = true},
    {"tasks/{taskId:number}", AG_SCOPE_STORE, AG_VIEWERS, show_task, &ag_placed_task_type, "One task, and its stage"},
    {0},
};
