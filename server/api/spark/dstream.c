/* The routes of the old DStream API. It logs no events, so a history server has never had data for them. */
#include "server/core/access.h"
#include "server/core/route.h"

static bool refuse_dstreams(ag_request *request)
{
    const ag_listed_log *log = ag_access_attempt(request, request->app_id, request->attempt_id);
    ag_str name = log ? log->head.name : request->app_id;
    return ag_fail(&request->err, AG_NOT_FOUND, "no streaming listener attached to %.*s", AG_FMT(name));
}

const ag_route ag_dstream_routes[] = {
    {"streaming/{resource:rest}", AG_SCOPE_ATTEMPT, AG_VIEWERS, refuse_dstreams, NULL,
     "Always refused: DStreams leave nothing in an event log", .is_sparks = true},
    {0},
};
