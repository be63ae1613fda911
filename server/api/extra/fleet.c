/* Many applications at once. */
#include "catalog/fleet/fleet.h"

#include "catalog/fleet/chargeback.h"
#include "server/api/common.h"
#include "server/core/access.h"
#include "server/core/leases.h"

static ag_fleet_query query_of(ag_request *request)
{
    return (ag_fleet_query){.user = ag_param_text(request, "user"),
                            .job = ag_param_text(request, "job"),
                            .name = ag_param_text(request, "name"),
                            .team = ag_param_text(request, "team"),
                            .from = ag_param_number(request, "from"),
                            .to = ag_param_number(request, "to"),
                            .outcomes = ag_access_outcomes(request)};
}

static bool show_fleet(ag_request *request)
{
    int64_t limit;
    if (!ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &limit))
        return false;
    ag_fleet_query query = query_of(request);
    query.sort = (ag_fleet_sort)ag_param_number(request, "sortBy");
    query.limit = (size_t)limit;
    ag_fleet fleet = ag_aggregate_fleet(ag_access_view_with_kept(request), &query, &request->arena);
    return ag_reply_with(request, &fleet);
}

static bool show_chargeback(ag_request *request)
{
    const ag_view *view = ag_access_view_with_kept(request);
    if (!ag_await_first_scan(request, view))
        return false;
    ag_fleet_query query = query_of(request);
    ag_chargeback_list rows = ag_charge_back(view, &query, &request->arena);
    return ag_reply_with(request, &rows);
}

/* clang-format off */
#define SELECTION_PARAMS                                                                                   \
    {"user", AG_PARAM_TEXT, NULL, "Exactly this user"},                                                    \
    {"team", AG_PARAM_TEXT, NULL, "Exactly this team"},                                                    \
    {"job", AG_PARAM_TEXT, NULL, "Exactly this job; `fleet` then gives the trend of its runs"},            \
    {"name", AG_PARAM_TEXT, NULL, "Exactly this application name; the trend is of its newest run's job"},  \
    {"from", AG_PARAM_DATE, NULL, "Only what started at this time or later"},                              \
    {"to", AG_PARAM_DATE, NULL, "Only what started before this time"}
/* clang-format on */

const ag_route ag_fleet_routes[] = {
    {"fleet", AG_SCOPE_SERVER, AG_VIEWERS, show_fleet, &ag_fleet_type,
     "Cost, waste, failures and findings by team, user, job, name and day, and what to mend first",
     AG_PARAMS(SELECTION_PARAMS,
               {"sortBy", AG_PARAM_CHOICE, "coreHours", "Of teams, users, jobs and names, largest first",
                &ag_fleet_sort_type},
               {"limit", AG_PARAM_COUNT, "100", "How many in each list, up to 10000"})},
    {"fleet/chargeback", AG_SCOPE_SERVER, AG_VIEWERS, show_chargeback, &ag_chargeback_list_type,
     "Resource hours and cost by month, team and user", AG_PARAMS(SELECTION_PARAMS)},
    {0},
};
