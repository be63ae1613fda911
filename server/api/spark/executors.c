#include "schemas/executor.h"
#include "server/api/records.h"
#include "store/executor_logs.h"

static void print_executor(ag_request *request, void *record, void *only_active)
{
    ag_executor *executor = record;
    if ((*(const bool *)only_active && !executor->is_active) || ag_str_is(executor->id, "fallback"))
        return;
    executor->logs = ag_logs_of_executor(&request->reader, executor, &request->arena);
    executor->is_blacklisted = executor->is_excluded;
    executor->blacklisted_in_stages = executor->excluded_in_stages;
    if (ag_str_is(executor->id, "driver")) { /* Spark shows the application's own times in this row */
        const ag_store_meta *meta = ag_store_meta_of(request->reader.store);
        executor->total_duration = ag_or(meta->summary.end_time, request->clock) - meta->start_time;
        if (executor->peaks)
            executor->total_gc_time = executor->peaks->total_gc_time;
    }
    ag_value_print(&ag_executor_type, executor, &request->json);
}

static bool list_active(ag_request *request)
{
    return ag_print_scan(request, ag_scan_begin(&request->reader, AG_EXECUTORS, AG_NO_KEY, AG_DESCENDING), -1,
                         print_executor, &(bool){true});
}

static bool list_all(ag_request *request)
{
    return ag_print_scan(request, ag_scan_begin(&request->reader, AG_EXECUTORS, AG_NO_KEY, AG_ASCENDING), -1,
                         print_executor, &(bool){false});
}

static bool list_processes(ag_request *request)
{
    return ag_print_scan(request, ag_scan_begin(&request->reader, AG_PROCESSES, AG_NO_KEY, AG_ASCENDING), -1, NULL,
                         NULL);
}

static bool refuse_dump(ag_request *request, ag_str executor)
{
    for (size_t i = 0; i < executor.len && !ag_str_is(executor, "driver"); i++)
        if (executor.ptr[i] < '0' || executor.ptr[i] > '9')
            return ag_fail(&request->err, AG_BAD_REQUEST, "Invalid executorId: neither 'driver' nor number.");
    return ag_refuse(request, 503, "Thread dumps not available through the history server.");
}

static bool dump_executor(ag_request *request)
{
    return refuse_dump(request, request->segments[0]);
}

static bool dump_task(ag_request *request)
{
    return refuse_dump(request, ag_param_text(request, "executorId"));
}

const ag_route ag_executor_routes[] = {
    {"executors", AG_SCOPE_STORE, AG_VIEWERS, list_active, &ag_executor_list_type,
     "The executors that were never removed", .is_sparks = true},
    {"allexecutors", AG_SCOPE_STORE, AG_VIEWERS, list_all, &ag_executor_list_type, "All executors", .is_sparks = true},
    {"allmiscellaneousprocess", AG_SCOPE_STORE, AG_VIEWERS, list_processes, &ag_process_list_type,
     "Other processes, such as YARN's application master", .is_sparks = true},
    {"executors/{executorId}/threads", AG_SCOPE_ATTEMPT, AG_VIEWERS, dump_executor, NULL,
     "Always refused: only a live driver has thread dumps", .is_sparks = true},
    {"threads", AG_SCOPE_ATTEMPT, AG_VIEWERS, dump_task, NULL, "Always refused: only a live driver has thread dumps",
     AG_PARAMS({"taskId", AG_PARAM_INTEGER, NULL, "The task"}, {"executorId", AG_PARAM_TEXT, NULL, "Its executor"}),
     .is_sparks = true},
    {0},
};
