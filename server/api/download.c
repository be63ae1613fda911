/* An application's logs as a zip. */
#include "base/thread.h"
#include "catalog/listing.h"
#include "replay/log_zip.h"
#include "server/api/access.h"
#include "server/api/route.h"

static bool add_to_reply(void *context, ag_str bytes)
{
    ag_request *request = context;
    ag_buf_add_str(&request->json.out, bytes);
    return ag_reply_flush(request);
}

static bool send_logs(ag_request *request)
{
    ag_str app = request->app_id, attempt = request->attempt_id;
    ag_logs logs = {0};
    if (!ag_access_logs(request, &logs)) {
        if (request->err.code == AG_NOT_FOUND) /* given no attempt, Spark looks for attempt 1 last */
            ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s/%.*s", AG_FMT(app),
                    AG_FMT(ag_str_or(attempt, AG_STR("1"))));
        return false;
    }
    request->download_name = ag_arena_printf(&request->arena, "eventLogs-%.*s%s%.*s.zip", AG_FMT(app),
                                             attempt.ptr ? "-" : "", AG_FMT(attempt));
    return ag_logs_zip(&logs, add_to_reply, request, &request->err);
}

/* Downloads that wait for remote storage must not take all workers from the applications that are stored here. */
static bool answer_logs(ag_request *request)
{
    if (!ag_has_remote_logs(ag_listing_options(ag_catalog_listing(request->catalog))))
        return send_logs(request);
    ag_pool_step_aside();
    bool is_sent = send_logs(request);
    ag_pool_step_back();
    return is_sent;
}

const ag_route ag_download_routes[] = {
    {"applications/{appId}/logs", AG_SCOPE_SERVER, AG_OWNERS, answer_logs, NULL,
     "The event logs of all attempts, unchanged, in a zip", NULL, "application/octet-stream"},
    {"applications/{appId}/{attemptId}/logs", AG_SCOPE_SERVER, AG_OWNERS, answer_logs, NULL,
     "The event log of one attempt, unchanged, in a zip", NULL, "application/octet-stream"},
    {0},
};
