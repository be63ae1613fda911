/* What happened over time, in the size of a chart. */
#include "insight/core/executors.h"
#include "insight/views/timeline.h"
#include "insight/views/trace.h"
#include "server/api/common.h"

enum { MAX_LANES = 500 };

static bool show_cores(ag_request *request)
{
    int64_t bins;
    if (!ag_param_within(request, "bins", 1, AG_MAX_BINS, &bins))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_core_use use = ag_cores_over_time(&app, ag_param_window(request), bins);
    return ag_reply_with(request, &use);
}

static bool list_executor_events(ag_request *request)
{
    int64_t length, offset = ag_param_number(request, "offset");
    if (!ag_param_within(request, "length", 0, AG_MAX_PAGE_LENGTH, &length))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_executor_event_list events = ag_executor_events(&app, ag_param_set(request, "type"),
                                                       ag_param_flag(request, "lost"), ag_param_window(request));
    ag_executor_event_page page = {(int64_t)events.count};
    if (offset < page.total)
        page.items = (ag_executor_event_list){events.items + offset, (size_t)AG_MIN(page.total - offset, length)};
    return ag_reply_with(request, &page);
}

static bool show_timeline(ag_request *request)
{
    ag_timeline_query query = {ag_param_window(request)};
    if (!ag_param_within(request, "bins", 1, AG_MAX_BINS, &query.bins) ||
        !ag_param_within(request, "lanes", 0, MAX_LANES, &query.lanes) ||
        !ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &query.bars) ||
        !ag_read_path_item(request, &ag_stage_items, &(ag_item_record){0}))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_task_timeline timeline = ag_stage_timeline(&app, AG_KEY(request->ids[0], request->ids[1]), &query);
    return ag_reply_with(request, &timeline);
}

static bool show_histogram(ag_request *request)
{
    int64_t bins;
    if (!ag_param_within(request, "bins", 1, AG_MAX_BINS, &bins) ||
        !ag_read_path_item(request, &ag_stage_items, &(ag_item_record){0}))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_histogram histogram = ag_stage_histogram(&app, AG_KEY(request->ids[0], request->ids[1]), bins);
    return ag_reply_with(request, &histogram);
}

static bool print_event(const ag_trace_event *event, void *context)
{
    ag_request *request = context;
    ag_value_print(&ag_trace_event_type, event, &request->json);
    return ag_reply_flush(request);
}

static bool show_trace(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    ag_json_begin_array(&request->json);
    ag_trace_run(&app, print_event, request);
    ag_json_end_array(&request->json);
    return true;
}

#define BINS_PARAM(default_value)                                             \
    {                                                                         \
        "bins", AG_PARAM_COUNT, default_value, "How many at most, up to 2000" \
    }

const ag_route ag_series_routes[] = {
    {"trace", AG_SCOPE_STORE, AG_VIEWERS, show_trace, &ag_trace_event_list_type,
     "The queries, jobs, stages and tasks as a trace that Perfetto opens", .defaults_to_newest = true},
    {"cores", AG_SCOPE_STORE, AG_VIEWERS, show_cores, &ag_core_use_type, "Cores in use and cores held, over time",
     AG_PARAMS(BINS_PARAM("200"), AG_WINDOW_PARAMS)},
    {"executors/events", AG_SCOPE_STORE, AG_VIEWERS, list_executor_events, &ag_executor_event_page_type,
     "A page of the additions, removals and exclusions of executors, oldest first",
     AG_PARAMS(AG_BOUNDED_PAGE_PARAMS, {"type", AG_PARAM_CHOICES, NULL, "Only these", &ag_executor_change_type},
               {"lost", AG_PARAM_FLAG, "false", "Only removals that the driver did not ask for"}, AG_WINDOW_PARAMS)},
    {AG_STAGE_PATH "/timeline", AG_SCOPE_STORE, AG_VIEWERS, show_timeline, &ag_task_timeline_type,
     "A stage attempt's running tasks over time, in all and by executor",
     AG_PARAMS(
         BINS_PARAM("200"), AG_WINDOW_PARAMS,
         {"lanes", AG_PARAM_COUNT, "50", "How many of the busiest executors, up to 500"},
         {"limit", AG_PARAM_COUNT, "1000", "List the window's tasks if they are no more than this, up to 10000"})},
    {AG_STAGE_PATH "/histogram", AG_SCOPE_STORE, AG_VIEWERS, show_histogram, &ag_histogram_type,
     "A stage attempt's tasks, counted by how long they took", AG_PARAMS(BINS_PARAM("40"))},
    {0},
};
