/* The route behind the task table of Spark's stage page, which speaks the protocol of DataTables. */
#include <inttypes.h>
#include <time.h>

#include "server/api/spark/display.h"
#include "server/api/spark/tasks.h"
#include "server/core/route.h"

#define COLUMNS(X)                                                                       \
    X("ID", AG_NUMBER(id))                                                               \
    X("Index", AG_NUMBER(partition))                                                     \
    X("Logs", AG_NUMBER(partition))                                                      \
    X("Attempt", AG_NUMBER(attempt))                                                     \
    X("Status", {AG_BY_STATUS})                                                          \
    X("Locality Level", AG_TEXT(locality))                                               \
    X("Executor ID", AG_TEXT(executor))                                                  \
    X("Host", AG_TEXT(host))                                                             \
    X("Launch Time", AG_NUMBER(launch_time))                                             \
    X("Duration", AG_METRIC(run_time))                                                   \
    X("Scheduler Delay", {AG_BY_SCHEDULER_DELAY})                                        \
    X("Task Deserialization Time", AG_METRIC(deserialize_time))                          \
    X("GC Time", AG_METRIC(gc_time))                                                     \
    X("Result Serialization Time", AG_METRIC(serialize_time))                            \
    X("Getting Result Time", {AG_BY_GETTING_RESULT_TIME})                                \
    X("Peak Execution Memory", AG_METRIC(peak_memory))                                   \
    X("Accumulators", {AG_BY_FIRST_ACCUMULATOR, AG_TEXT_COLUMN(accumulators)})           \
    X("Errors", AG_TEXT(error))                                                          \
    X("Spill (Memory)", AG_METRIC(memory_spilled))                                       \
    X("Spill (Disk)", AG_METRIC(disk_spilled))                                           \
    X("Shuffle Read Fetch Wait Time", AG_METRIC(read.wait_time))                         \
    X("Shuffle Remote Reads", AG_METRIC(read.remote_bytes))                              \
    X("Shuffle Write Time", AG_METRIC(write.time))                                       \
    X("Input Size / Records", AG_METRIC(input.bytes))                                    \
    X("Output Size / Records", AG_METRIC(output.bytes))                                  \
    X("Shuffle Read Size / Records", AG_METRIC_SUM(read.local_bytes, read.remote_bytes)) \
    X("Shuffle Write Size / Records", AG_METRIC(write.bytes))
AG_DEFINE_TASK_COLUMNS("TaskColumn", COLUMNS);

/* Cells end with a byte that is not in UTF-8, so that a search does not match across two of them. */
static void end_cell(ag_buf *cells)
{
    ag_buf_add_char(cells, '\xFF');
}

static void add_date(ag_buf *cells, int64_t time, bool is_long)
{
    enum { ROOM = 64 };
    struct tm local = {0};
    localtime_r(&(time_t){time / 1000}, &local);
    cells->len +=
        strftime(ag_buf_reserve(cells, ROOM), ROOM, is_long ? "%a %b %d %H:%M:%S %Z %Y" : "%Y/%m/%d %H:%M:%S", &local);
    end_cell(cells);
}

static void add_count(ag_buf *cells, int64_t count)
{
    ag_buf_printf(cells, "%" PRId64, count);
}

static void add_numbers(ag_buf *cells, void (*display)(ag_buf *, int64_t), const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        display(cells, numbers[i]);
        end_cell(cells);
    }
}
#define ADD(cells, display, ...)                                \
    add_numbers(cells, display, (const int64_t[]){__VA_ARGS__}, \
                sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

/* The texts that Spark searches. It takes an absent fetch start or error for "d". */
static void list_cells(const ag_task *task, ag_buf *cells)
{
    cells->len = 0;
    ag_str texts[] = {task->executor,
                      task->host,
                      ag_str_of(ag_task_status_type.names[task->status]),
                      task->locality,
                      ag_str_of(task->speculative ? "true" : "false"),
                      ag_str_or(task->error, AG_STR("d")),
                      ag_str_of(task->fetch_start == AG_NONE ? "d" : "")};
    for (size_t i = 0; i < AG_COUNT(texts); i++) {
        ag_buf_add_str(cells, texts[i]);
        end_cell(cells);
    }
    add_date(cells, task->launch_time, false);
    if (task->fetch_start != AG_NONE)
        add_date(cells, task->fetch_start, true);
    ADD(cells, add_count, task->id, task->index, task->attempt);
    ADD(cells, ag_display_page_time, task->scheduler_delay, task->getting_result_time);
    const ag_task_metrics *m = task->metrics;
    if (!m)
        return;
    ADD(cells, add_count, m->input.records, m->output.records, m->read.records, m->write.records);
    ADD(cells, ag_display_page_time, m->deserialize_time, m->run_time, m->gc_time, m->serialize_time, m->read.wait_time,
        m->write.time / 1000000);
    ADD(cells, ag_display_size, m->memory_spilled, m->disk_spilled, m->peak_memory, m->input.bytes, m->output.bytes,
        m->read.remote_bytes, m->read.local_bytes + m->read.remote_bytes, m->write.bytes);
}

/* Searches the first `limit` tasks, prints the query's page of the matches, and returns how many there are. */
static int64_t print_matches(ag_request *request, ag_task_query query, int64_t limit, ag_str wanted)
{
    int64_t offset = query.offset, length = query.length, matches = 0;
    query.offset = 0;
    query.length = limit;
    ag_buf cells = {0};
    ag_arena scratch = {0};
    ag_task_cursor *cursor = ag_task_cursor_open(&request->reader, &query);
    for (const ag_task_row *row; ag_reply_flush(request) && (row = ag_task_cursor_next(cursor));
         ag_arena_reset(&scratch)) {
        ag_task task = ag_task_of(request, row, &scratch);
        list_cells(&task, &cells);
        if (!ag_str_contains_nocase(ag_buf_str(&cells), wanted))
            continue;
        if (matches >= offset && matches - offset < length)
            ag_value_print(&ag_task_type, &task, &request->json);
        matches++;
    }
    ag_task_cursor_close(cursor);
    ag_arena_free(&scratch);
    ag_buf_free(&cells);
    return matches;
}

static void print_count(ag_request *request, const char *key, int64_t count)
{
    ag_json_key(&request->json, ag_str_of(key));
    ag_json_string(&request->json, ag_arena_printf(&request->arena, "%" PRId64, count));
}

static bool show_table(ag_request *request)
{
    int64_t total = ag_param_number(request, "numTasks"), filtered = total, length = ag_param_number(request, "length");
    ag_str wanted = ag_param_text(request, "search[value]");
    ag_task_query query = {
        .stage = request->ids[0],
        .attempt = request->ids[1],
        .order = measures[ag_param_number(request, "columnNameToSort")],
        .direction = ag_str_is_nocase(ag_param_text(request, "order[0][dir]"), "asc") ? AG_ASCENDING : AG_DESCENDING,
        .offset = ag_param_number(request, "start"),
        .length = length < 0 ? INT64_MAX : length,
        .clock = request->clock,
    };
    ag_json_begin_object(&request->json);
    ag_json_key(&request->json, AG_STR("aaData"));
    ag_json_begin_array(&request->json);
    if (wanted.len) {
        ag_task_block_info_list blocks;
        int64_t matches = print_matches(request, query, total, wanted);
        if (ag_read(&request->reader, AG_TASK_DIRECTORIES, AG_KEY(query.stage, query.attempt), &blocks))
            filtered = matches;
    } else
        ag_print_tasks(request, &query, false);
    ag_json_end_array(&request->json);
    print_count(request, "recordsTotal", total);
    print_count(request, "recordsFiltered", filtered);
    ag_json_end_object(&request->json);
    return true;
}

const ag_route ag_task_table_routes[] = {
    {"stages/{stageId:number}/{stageAttemptId:number}/taskTable", AG_SCOPE_STORE, AG_VIEWERS, show_table,
     &ag_task_table_type, "A page of tasks, sorted by any column and searched by text",
     AG_PARAMS({"numTasks", AG_PARAM_COUNT, NULL, "Echoed as recordsTotal; a search covers this many tasks",
                .is_required = true},
               {"columnNameToSort", AG_PARAM_CHOICE, NULL, "The column to sort by", &column_type, true},
               {"start", AG_PARAM_COUNT, NULL, "How many to skip", .is_required = true},
               {"length", AG_PARAM_LENGTH, NULL, "How many to give; -1 for all", .is_required = true},
               {"order[0][dir]", AG_PARAM_TEXT, NULL, "asc ascends; anything else descends"},
               {"search[value]", AG_PARAM_TEXT, NULL, "Only tasks with this text in a cell, in any case"}),
     .is_sparks = true},
    {0},
};
