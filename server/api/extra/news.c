/* What changed in the fleet. */
#include "catalog/news/news.h"

#include "base/clock.h"
#include "server/api/common.h"
#include "server/core/leases.h"

enum { DEFAULT_SPAN = 7 * 24 * 3600 * 1000 };

static bool may_go_on(void *request)
{
    return ag_reader_may_go_on(&((ag_request *)request)->reader);
}

static bool show_news(ag_request *request)
{
    int64_t limit, to = ag_or(ag_param_number(request, "to"), ag_now());
    if (!ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &limit))
        return false;
    ag_news_query query = {.from = ag_or(ag_param_number(request, "from"), to - DEFAULT_SPAN),
                           .to = to,
                           .job = ag_param_text(request, "job"),
                           .team = ag_param_text(request, "team"),
                           .kinds = ag_param_set(request, "kind"),
                           .limit = (size_t)limit,
                           .view = ag_access_view_with_kept(request),
                           .outcomes = ag_access_outcomes(request),
                           .may_go_on = may_go_on,
                           .caller = request};
    if (query.from > query.to)
        return ag_fail(&request->err, AG_BAD_REQUEST,
                       "Bad value for parameter \"from\".  It lies after the span's end.");
    /* In half a listing, jobs would seem to have stopped, and old errors to be new. */
    ag_news news;
    return ag_await_first_scan(request, query.view) && ag_find_news(&query, &request->arena, &news, &request->err) &&
           ag_reply_with(request, &news);
}

const ag_route ag_news_routes[] = {
    {"news", AG_SCOPE_SERVER, AG_VIEWERS, show_news, &ag_news_type,
     "Jobs that began to fail, got slower or dearer, or stopped running; new errors; bad hosts",
     AG_PARAMS({"from", AG_PARAM_DATE, NULL, "The span's start; without it, a week before its end"},
               {"to", AG_PARAM_DATE, NULL, "The span's end; without it, now"},
               {"kind", AG_PARAM_CHOICES, NULL, "Only news of these kinds", &ag_news_kind_type},
               {"job", AG_PARAM_TEXT, NULL, "Only what concerns exactly this job"},
               {"team", AG_PARAM_TEXT, NULL, "Only what concerns exactly this team"},
               {"limit", AG_PARAM_COUNT, "100", "How many items, up to 10000"})},
    {0},
};
