/* Executors and cached blocks, a page at a time. Spark's routes give them whole, which can be tens of megabytes. */
#include "schemas/cluster.h"

#include "insight/core/task_totals.h"
#include "insight/views/sorting.h"
#include "server/api/common.h"
#include "server/api/records.h"
#include "store/executor_logs.h"

/* Sorts a list of that type, and cuts it to the request's page. */
static bool take_page(ag_request *request, const ag_type *type, void *list)
{
    ag_any_list *records = list;
    int64_t length, offset = AG_MIN(ag_param_number(request, "offset"), (int64_t)records->count);
    ag_str field = ag_param_text(request, "sortBy");
    if (!ag_param_within(request, "length", 0, AG_MAX_PAGE_LENGTH, &length))
        return false;
    if (!ag_sort_by_field(type, *records, field, (ag_direction)ag_param_number(request, "order")))
        return ag_fail(&request->err, AG_BAD_REQUEST, "sortBy must name a number or a text of each item, not \"%.*s\"",
                       AG_FMT(field));
    if (offset)
        records->items += (size_t)offset * type->size;
    records->count = (size_t)AG_MIN((int64_t)records->count - offset, length);
    return true;
}

static bool passes(const ag_request *request, const ag_executor_row *row)
{
    const ag_executor *executor = &row->executor;
    ag_str id = ag_param_text(request, "executorId"), text = ag_param_text(request, "text");
    return (!id.ptr || ag_str_eq(executor->id, id)) && ag_set_allows(ag_param_set(request, "status"), row->status) &&
           (ag_str_contains_nocase(executor->id, text) || ag_str_contains_nocase(executor->host_port, text) ||
            ag_str_contains_nocase(executor->remove_reason, text));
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
        const ag_executor_work *used = totals.executors.count
                                           ? bsearch(&executor.id, totals.executors.items, totals.executors.count,
                                                     sizeof *used, ag_compare_executor_ids)
                                           : NULL;
        if (!ag_str_is(executor.id, "fallback")) /* This stands for remote shuffle storage. */
            add_executor(request, (ag_executor_row){.executor = executor, .work = used ? used->work : no_work}, &page);
    }
    ag_scan_end(scan);
    page.total = (int64_t)page.items.count;
    if (!take_page(request, &ag_executor_row_type, &page.items))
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
           take_page(request, &ag_rdd_partition_type, &rdd.partitions) && ag_reply_with(request, &rdd);
}

#define SORT_PARAMS(field)                                                                             \
    {"sortBy", AG_PARAM_TEXT, field, "A number or a text of each item, with dots for what is nested"}, \
        AG_ORDER_PARAM("asc")

const ag_route ag_cluster_routes[] = {
    {"executors/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_executors, &ag_executor_page_type,
     "A page of the executors, each with what its tasks did",
     AG_PARAMS(AG_BOUNDED_PAGE_PARAMS, SORT_PARAMS("id"),
               {"status", AG_PARAM_CHOICES, NULL, "Only these", &ag_executor_status_type},
               {"executorId", AG_PARAM_TEXT, NULL, "Only this one"},
               {"text", AG_PARAM_TEXT, NULL, "Only those with this in their id, address or reason for removal"})},
    {"storage/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_rdds, &ag_rdd_list_type,
     "The RDDs that have cached partitions, without those partitions"},
    {"storage/rdd/{rddId:number}/blocks", AG_SCOPE_STORE, AG_VIEWERS, list_blocks, &ag_rdd_type,
     "One persisted RDD, with a page of its numCachedPartitions partitions",
     AG_PARAMS(AG_BOUNDED_PAGE_PARAMS, SORT_PARAMS("blockName"))},
    {0},
};
