/* An application as a whole. */
#include "insight/core/overview.h"

#include "insight/core/task_totals.h"
#include "insight/views/search.h"
#include "insight/views/stages.h"
#include "server/api/common.h"

static bool show_contents(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    ag_contents contents = ag_read_contents(&app);
    return ag_reply_with(request, &contents);
}

static bool show_overview(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    const ag_listed_log *log = ag_listed_log_of(request);
    if (!log)
        return false;
    ag_overview overview = ag_read_overview(&app);
    overview.standing = ag_stored_run_of(ag_access_outcomes(request), log, &request->reader).standing;
    overview.ends_in_failure = overview.standing.outcome == AG_OUTCOME_FAILED;
    return ag_reply_with(request, &overview);
}

static bool list_pools(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    ag_scheduler_pool_list pools = ag_list_pools(&app);
    return ag_reply_with(request, &pools);
}

static bool list_work(ag_request *request)
{
    ag_app_reader app = ag_app_reader_of(request);
    ag_task_totals digest = ag_sum_tasks(&app, AG_NO_KEY);
    return ag_reply_with(request, &digest.executors);
}

static bool search(ag_request *request)
{
    int64_t limit;
    if (!ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &limit))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_matches matches = ag_search_app(&app, ag_param_text(request, "text"), limit);
    return ag_reply_with(request, &matches);
}

const ag_route ag_overview_routes[] = {
    {"contents", AG_SCOPE_STORE, AG_VIEWERS, show_contents, &ag_contents_type, "Which kinds of events the log has"},
    {"overview", AG_SCOPE_STORE, AG_VIEWERS, show_overview, &ag_overview_type,
     "What failed, where the time went, and whether events are missing"},
    {"pools", AG_SCOPE_STORE, AG_VIEWERS, list_pools, &ag_scheduler_pool_list_type,
     "The scheduler pools that ran stages"},
    {"executors/work", AG_SCOPE_STORE, AG_VIEWERS, list_work, &ag_executor_work_list_type,
     "What each executor's tasks did, with each attempt counted once"},
    {"search", AG_SCOPE_STORE, AG_VIEWERS, search, &ag_matches_type,
     "The tasks, stages, jobs, SQL executions and executors that have a text",
     AG_PARAMS({"text", AG_PARAM_TEXT, NULL, "An id, or part of an error, host, name, call site, user or SQL text",
                .is_required = true},
               {"limit", AG_PARAM_COUNT, "20", "How many of each kind, up to 10000"})},
    {0},
};
