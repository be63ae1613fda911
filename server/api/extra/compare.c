/* Two runs side by side. The resource runs again whenever a lease has taken time, and so checks access afresh. */
#include "insight/compare/compare.h"

#include "catalog/fleet/baseline.h"
#include "catalog/listing/outcome.h"
#include "server/api/common.h"
#include "server/core/access.h"
#include "server/core/leases.h"

/* These return NULL or false if the request is refused, and also if it has to wait. */

static ag_extra_lease *take_lease(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    ag_extra_lease *extra = ag_take_lease(request, app_id, attempt_id, needs_store);
    if (!extra || !extra->lease.err.code)
        return extra;
    request->err = extra->lease.err;
    return NULL;
}

static const ag_listed_log *find_log(ag_request *request, ag_str app_id, ag_str attempt_id)
{
    if (!take_lease(request, app_id, attempt_id, false))
        return NULL;
    const ag_listed_app *app = ag_access_app(request, app_id);
    const ag_listed_log *newest = app ? app->logs[0] : NULL;
    const ag_listed_log *log = attempt_id.ptr ? ag_access_attempt(request, app_id, attempt_id) : newest;
    if (!log && ag_access_sees_all(request))
        ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(app_id));
    else if (!log)
        ag_access_deny(request);
    return log;
}

static bool open_run(ag_request *request, const ag_listed_log *log, ag_compared_side *opened)
{
    ag_extra_lease *extra = take_lease(request, log->head.app_id, log->head.attempt_id, true);
    if (!extra)
        return false;
    ag_run run = ag_stored_run_of(ag_access_outcomes(request), log, &extra->reader);
    *opened = (ag_compared_side){{&extra->reader, extra->lease.clock}, run};
    return true;
}

typedef struct {
    ag_request *request;
    size_t awaited; /* So many stores are being made. */
    ag_error err;
} earlier_runs;

/* A log that cannot be replayed has no summary, and is passed over. Any other failure may pass, so it is reported. */
static ag_app_reader open_earlier(void *caller, const ag_listed_log *log)
{
    earlier_runs *runs = caller;
    if (runs->awaited >= AG_MAX_EARLIER_RUNS || runs->err.code)
        return (ag_app_reader){0};
    ag_extra_lease *extra = ag_take_lease(runs->request, log->head.app_id, log->head.attempt_id, true);
    runs->awaited += !extra;
    if (extra && extra->lease.err.code != AG_CORRUPT)
        runs->err = extra->lease.err;
    return extra && !extra->lease.err.code ? (ag_app_reader){&extra->reader, extra->lease.clock} : (ag_app_reader){0};
}

static bool may_view_earlier(void *caller, const ag_listed_log *log)
{
    return ag_access_may_view(((earlier_runs *)caller)->request, &log->head);
}

static bool open_baseline(ag_request *request, const ag_listed_log *log, ag_compared_side *before,
                          ag_compared_side *after)
{
    earlier_runs runs = {request};
    ag_history history = {ag_access_outcomes(request), open_earlier, may_view_earlier, &runs};
    if (!ag_await_first_scan(request, history.outcomes.view))
        return false;
    ag_error none = {0};
    bool is_found = ag_find_baseline(&history, log, before, after, &none);
    if (!runs.awaited)
        request->err = runs.err.code ? runs.err : none;
    return is_found && !runs.awaited && !runs.err.code;
}

static ag_str given(const ag_request *request, const char *name)
{
    ag_str text = ag_param_text(request, name);
    return text.len ? text : AG_NO_STR;
}

static bool open_both(ag_request *request, ag_compared_side *before, ag_compared_side *after)
{
    ag_str before_id = given(request, "before"), before_attempt = given(request, "beforeAttempt");
    const ag_listed_log *later = find_log(request, ag_param_text(request, "after"), given(request, "afterAttempt"));
    const ag_listed_log *earlier = later && before_id.ptr ? find_log(request, before_id, before_attempt) : NULL;
    if (!later || (before_id.ptr && !earlier))
        return false;
    bool has_after = open_run(request, later, after); /* If this has to wait, both are replayed at once. */
    if (request->err.code)
        return false;
    if (!earlier)
        return has_after && open_baseline(request, later, before, after);
    return open_run(request, earlier, before) && has_after;
}

static bool compare(ag_request *request)
{
    int64_t limit;
    ag_compared_side before, after;
    if (given(request, "beforeAttempt").ptr && !given(request, "before").ptr)
        return ag_fail(&request->err, AG_BAD_REQUEST, "The parameter \"beforeAttempt\" needs \"before\".");
    if (!ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &limit) || !open_both(request, &before, &after))
        return false;
    ag_compare_options options = {(size_t)limit, ag_param_flag(request, "unchanged")};
    ag_comparison comparison = ag_compare_runs(&before, &after, options);
    return ag_reply_with(request, &comparison);
}

const ag_route ag_compare_routes[] = {
    {"compare", AG_SCOPE_SERVER, AG_VIEWERS, compare, &ag_comparison_type, "What changed from one run to another",
     AG_PARAMS({"after", AG_PARAM_TEXT, NULL, "The id of the application in question", .is_required = true},
               {"afterAttempt", AG_PARAM_TEXT, NULL, "Its attempt; by default the newest"},
               {"before", AG_PARAM_TEXT, NULL, "The one to compare it with; by default the last good run of its job"},
               {"beforeAttempt", AG_PARAM_TEXT, NULL, "Its attempt; by default the newest"},
               {"limit", AG_PARAM_COUNT, "100", "How many queries or stages in each list, up to 10000"},
               {"unchanged", AG_PARAM_FLAG, "false", "Also list the pairs that have not changed"})},
    {0},
};
