/* Many applications at once. */
#include "catalog/fleet/fleet.h"

#include "server/api/common.h"
#include "server/core/access.h"

static bool show_fleet(ag_request *request)
{
    int64_t limit;
    if (!ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &limit))
        return false;
    ag_fleet_query query = {.user = ag_param_text(request, "user"),
                            .job = ag_param_text(request, "job"),
                            .name = ag_param_text(request, "name"),
                            .from = ag_param_number(request, "from"),
                            .to = ag_param_number(request, "to"),
                            .sort = (ag_fleet_sort)ag_param_number(request, "sortBy"),
                            .limit = (size_t)limit,
                            .outcomes = ag_access_outcomes(request)};
    ag_fleet fleet = ag_aggregate_fleet(ag_access_view(request), &query, &request->arena);
    return ag_reply_with(request, &fleet);
}

const ag_route ag_fleet_routes[] = {
    {"fleet", AG_SCOPE_SERVER, AG_VIEWERS, show_fleet, &ag_fleet_type,
     "Core-hours, waste, failures and findings of the indexed applications, by user, job, name and day",
     AG_PARAMS({"user", AG_PARAM_TEXT, NULL, "Exactly this user"},
               {"job", AG_PARAM_TEXT, NULL, "Exactly this job, with the trend of its runs"},
               {"name", AG_PARAM_TEXT, NULL, "Exactly this application name, with the trend of its newest run's job"},
               {"from", AG_PARAM_DATE, NULL, "Only what started at this time or later"},
               {"to", AG_PARAM_DATE, NULL, "Only what started before this time"},
               {"sortBy", AG_PARAM_CHOICE, "coreHours", "Of users, jobs and names, largest first", &ag_fleet_sort_type},
               {"limit", AG_PARAM_COUNT, "100", "How many in each list, up to 10000"})},
    {0},
};
