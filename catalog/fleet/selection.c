#include "catalog/fleet/selection.h"

#include "catalog/fleet/cost.h"

bool ag_fleet_query_reaches(const ag_fleet_query *query, const ag_listed_log *newest)
{
    return (query->to == AG_NONE || newest->head.start_time < query->to) &&
           (!query->user.ptr || ag_str_eq(query->user, newest->head.user)) &&
           (!query->job.ptr || ag_str_eq(query->job, newest->job)) &&
           (!query->team.ptr || ag_str_eq(query->team, ag_team_of(newest)));
}

bool ag_fleet_query_selects(const ag_fleet_query *query, const ag_listed_log *newest)
{
    return newest->head.start_time >= query->from && (!query->name.ptr || ag_str_eq(query->name, newest->head.name)) &&
           ag_fleet_query_reaches(query, newest);
}
