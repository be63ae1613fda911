/* Executors and cached blocks, a page at a time. Spark's routes give them whole, which can be tens of megabytes. */
#include "schemas/cluster.h"

#include "insight/core/executors.h"
#include "insight/core/task_totals.h"
#include "server/api/common.h"
#include "server/api/extra/paging.h"
#include "server/api/records.h"
#include "store/executor_logs.h"

static bool passes(const ag_request *request, const ag_executor_row *row)
{
    const ag_executor *executor = &row->executor;
    ag_str id = ag_param_text(request, "executorId");
    ag_text_query query = ag_text_query_of(ag_param_text(request, "text"));
    ag_text_entry texts[] = {{AG_STR("host"), executor->host_port}, {AG_STR("removeReason"), executor->remove_reason}};
    return (!id.ptr || ag_str_eq(executor->id, id)) && ag_set_allows(ag_param_set(request, "status"), row->status) &&
           (!query.count || ag_str_eq(executor->id, query.id) ||
            ag_find_text((ag_text_map){texts, AG_COUNT(texts)}, &query));
}

static void add_executor(ag_request *request, ag_executor_row row, ag_executor_page *page)
{
    const ag_executor *executor = &row.executor;
    row.status = !executor->is_active    ? AG_STATUS_REMOVED
                 : executor->is_excluded ? AG_STATUS_EXCLUDED
                                         : AG_STATUS_ALIVE;
    page->removed += !executor->is_active;
    if (executor->is_active) {
        page->active++;
        page->cores += executor->total_cores;
        page->memory_used += executor->memory_used;
        page->max_memory += executor->max_memory;
    }
    if (!passes(request, &row))
        return;
    ag_value_own(&ag_executor_type, &row.executor, &request->arena);
    AG_APPEND(&request->arena, page->items, row);
}

static bool list_executors(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    static const ag_work no_work;
    ag_task_totals totals = ag_sum_tasks(&app, AG_NO_KEY);
    ag_executor_page page = {.task_time = totals.work.task_time, .gc_time = totals.work.gc_time};
    ag_scan *scan = ag_scan_begin(app.reader, AG_EXECUTORS, AG_NO_KEY, AG_ASCENDING);
    for (ag_executor executor; ag_scan_next(scan, &executor);) {
        ag_undo_return(app.reader, &executor);
        if (executor.peaks && !executor.peaks->jvm_heap_memory) /* Spark logs zeros when it has not sampled. */
            executor.peaks = NULL;
        const ag_executor_work *used = totals.executors.count
                                           ? bsearch(&executor.id, totals.executors.items, totals.executors.count,
                                                     sizeof *used, ag_compare_executor_ids)
                                           : NULL;
        if (!ag_str_is(executor.id, "fallback")) /* This stands for remote shuffle storage. */
            add_executor(request, (ag_executor_row){.executor = executor, .work = used ? used->work : no_work}, &page);
    }
    ag_scan_end(scan);
    page.total = (int64_t)page.items.count;
    if (!ag_take_page(request, &ag_executor_row_type, &page.items))
        return false;
    AG_EACH (row, page.items) {
        row->executor.logs = ag_logs_of_executor(app.reader, &row->executor, &request->arena);
        row->executor.is_blacklisted = row->executor.is_excluded;
        row->executor.blacklisted_in_stages = row->executor.excluded_in_stages;
    }
    return ag_reply_with(request, &page);
}

static bool list_rdds(ag_request *request)
{
    ag_rdd_list rdds = {0};
    ag_scan *scan = ag_scan_begin(&request->reader, AG_RDDS, AG_NO_KEY, AG_ASCENDING);
    for (ag_rdd rdd; ag_scan_next(scan, &rdd);) {
        rdd.holders = (ag_rdd_holder_list){0};
        rdd.partitions = (ag_rdd_partition_list){0};
        ag_value_own(&ag_rdd_type, &rdd, &request->arena);
        if (rdd.cached_count)
            AG_APPEND(&request->arena, rdds, rdd);
    }
    ag_scan_end(scan);
    return ag_reply_with(request, &rdds);
}

static bool list_blocks(ag_request *request)
{
    ag_rdd rdd;
    return ag_read_by_id(request, AG_RDDS, &rdd, "no rdd found w/ id ") &&
           ag_take_page(request, &ag_rdd_partition_type, &rdd.partitions) && ag_reply_with(request, &rdd);
}

const ag_route ag_cluster_routes[] = {
    {"executors/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_executors, &ag_executor_page_type,
     "A page of the executors, each with what its tasks did",
     AG_PARAMS(AG_BOUNDED_PAGE_PARAMS, AG_SORT_PARAMS("id", "asc"),
               {"status", AG_PARAM_CHOICES, NULL, "Only these", &ag_executor_status_type},
               {"executorId", AG_PARAM_TEXT, NULL, "Only this one"},
               {"text", AG_PARAM_TEXT, NULL,
                "Only the one with this id, and those with these words in their address or reason for removal"})},
    {"storage/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_rdds, &ag_rdd_list_type,
     "The RDDs that have cached partitions, without those partitions"},
    {"storage/rdd/{rddId:number}/blocks", AG_SCOPE_STORE, AG_VIEWERS, list_blocks, &ag_rdd_type,
     "One persisted RDD, with a page of its numCachedPartitions partitions",
     AG_PARAMS(AG_BOUNDED_PAGE_PARAMS, AG_SORT_PARAMS("blockName", "asc"))},
    {0},
};
