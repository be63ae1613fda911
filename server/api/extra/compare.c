/* Two runs side by side, and a run against its budgets. A resource runs again whenever a lease has taken time, and so
 * checks access afresh. */
#include "insight/compare/compare.h"

#include "catalog/fleet/gate.h"
#include "catalog/listing/outcome.h"
#include "redact/records.h"
#include "server/api/common.h"
#include "server/api/extra/history.h"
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

static bool open_baseline(ag_request *request, const ag_listed_log *log, ag_compared_side *before,
                          ag_compared_side *after)
{
    ag_request_history earlier;
    ag_error none = {0};
    if (!ag_request_history_begin(&earlier, request))
        return false;
    bool is_found = ag_find_baseline(&earlier.history, log, before, after, &none);
    if (!ag_request_history_end(&earlier))
        return false;
    request->err = none;
    return is_found;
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

static bool read_options(ag_request *request, ag_compare_options *options)
{
    int64_t limit;
    if (given(request, "beforeAttempt").ptr && !given(request, "before").ptr)
        return ag_fail(&request->err, AG_BAD_REQUEST, "The parameter \"beforeAttempt\" needs \"before\".");
    if (!ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &limit))
        return false;
    *options = (ag_compare_options){(size_t)limit, ag_param_flag(request, "unchanged")};
    return true;
}

static bool compare(ag_request *request)
{
    ag_compare_options options = {0};
    ag_compared_side before, after;
    if (!read_options(request, &options) || !open_both(request, &before, &after))
        return false;
    ag_comparison comparison = ag_compare_runs(&before, &after, options);
    return ag_reply_with(request, &comparison);
}

static bool read_gate_options(ag_request *request, ag_gate_options *options)
{
    int64_t runs;
    if (!read_options(request, &options->comparison) ||
        !ag_param_within(request, "runs", 1, AG_MAX_BASELINE_RUNS, &runs))
        return false;
    options->runs = (size_t)runs;
    options->kind = (ag_baseline_kind)ag_param_number(request, "baseline");
    options->allows_first_run = ag_param_flag(request, "allowFirstRun");
    AG_EACH (entry, request->query)
        if (ag_str_is(entry->key, "failIf") &&
            !ag_budgets_parse(entry->value, &options->budgets, &request->arena, &request->err))
            return false;
    return options->kind != AG_BASELINE_PINNED || given(request, "before").ptr ||
           ag_fail(&request->err, AG_BAD_REQUEST, "A pinned baseline needs the parameter \"before\".");
}

static bool judge_gate(ag_request *request)
{
    ag_gate_options options = {0};
    ag_opened_run run = {0, {ag_app_reader_of(request)}}, pinned = {0};
    if (!read_gate_options(request, &options) || !(run.log = ag_listed_log_of(request)))
        return false;
    ag_gate gate;
    if (given(request, "before").ptr) {
        pinned.log = find_log(request, given(request, "before"), given(request, "beforeAttempt"));
        if (!pinned.log || !open_run(request, pinned.log, &pinned.side))
            return false;
        run.side.run = ag_stored_run_of(ag_access_outcomes(request), run.log, &request->reader);
        gate = ag_gate_against_run(&pinned, &run, &options);
    } else {
        ag_request_history earlier;
        ag_access_view(request); /* The baseline comes from summaries, so a cached reply must end with the listing. */
        if (!ag_request_history_begin(&earlier, request))
            return false;
        gate = ag_gate_against_history(&earlier.history, &run, &options);
        if (!ag_request_history_end(&earlier))
            return false;
    }
    return ag_reply_with(request, ag_masked_copy(&ag_gate_type, &gate, &request->arena));
}

const ag_route ag_compare_routes[] = {
    {"compare", AG_SCOPE_SERVER, AG_VIEWERS, compare, &ag_comparison_type, "What changed from one run to another",
     AG_PARAMS({"after", AG_PARAM_TEXT, NULL, "The id of the application in question", .is_required = true},
               {"afterAttempt", AG_PARAM_TEXT, NULL, "Its attempt; by default the newest"},
               {"before", AG_PARAM_TEXT, NULL, "The one to compare it with; by default the last good run of its job"},
               {"beforeAttempt", AG_PARAM_TEXT, NULL, "Its attempt; by default the newest"},
               {"limit", AG_PARAM_COUNT, "100", "How many queries or stages in each list, up to 10000"},
               {"unchanged", AG_PARAM_FLAG, "false", "Also list the pairs that have not changed"})},
    {"gate", AG_SCOPE_STORE, AG_VIEWERS, judge_gate, &ag_gate_type,
     "Whether the run succeeded and kept within its budgets",
     AG_PARAMS(
         {"failIf", AG_PARAM_TEXT, NULL, "Budgets between commas, such as duration>30% or new:dataSkew"},
         {"baseline", AG_PARAM_CHOICE, "median", "Which good runs of its job to measure it by", &ag_baseline_kind_type},
         {"runs", AG_PARAM_COUNT, AG_DEFAULT_BASELINE_RUNS, "How many good runs the median is of, up to 50"},
         {"before", AG_PARAM_TEXT, NULL, "The id of an application to pin as the baseline"},
         {"beforeAttempt", AG_PARAM_TEXT, NULL, "Its attempt; by default the newest"},
         {"allowFirstRun", AG_PARAM_FLAG, "false", "Skip the relative budgets if there is no baseline"},
         {"limit", AG_PARAM_COUNT, "10", "How many queries or stages in each list, up to 10000"},
         {"unchanged", AG_PARAM_FLAG, "false", "Also list the pairs that have not changed"}),
     .defaults_to_newest = true},
    {0},
};
