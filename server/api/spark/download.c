/* An application's logs as a zip. */
#include "base/thread.h"
#include "catalog/listing/examine.h"
#include "replay/log_zip.h"
#include "server/core/access.h"
#include "server/core/leases.h"
#include "server/core/route.h"

typedef struct {
    ag_request *request;
    ag_log_zip *zip;
    bool is_remote;
} download;

static bool add_to_reply(void *out, ag_str bytes)
{
    ag_buf_add_str(out, bytes);
    return true;
}

static ag_body_state write_more(void *state)
{
    download *self = state;
    if (self->is_remote)
        ag_pool_block_begin();
    bool is_ok = ag_log_zip_step(self->zip, &self->request->err);
    if (self->is_remote)
        ag_pool_block_end();
    return !is_ok ? AG_BODY_FAILED : ag_log_zip_is_done(self->zip) ? AG_BODY_DONE : AG_BODY_MORE;
}

static void close_download(void *state)
{
    ag_log_zip_close(((download *)state)->zip);
}

static bool begin_download(ag_request *request, bool is_remote)
{
    ag_str app = request->app_id, attempt = request->attempt_id;
    ag_logs logs = {0};
    bool is_found =
        ag_app_logs_on_disk(ag_access_downloadable(request), attempt, &request->arena, &logs, &request->err);
    if (!is_found && request->err.code == AG_NOT_FOUND) /* A log may have been renamed since the last walk. */
        ag_await_rescan(request, app);
    if (!is_found || !logs.count) {
        if (is_found || request->err.code == AG_NOT_FOUND) /* Given no attempt, Spark looks for attempt 1 last. */
            ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s/%.*s", AG_FMT(app),
                    AG_FMT(ag_str_or(attempt, AG_STR("1"))));
        return false;
    }
    request->download_name = ag_arena_printf(&request->arena, "eventLogs-%.*s%s%.*s.zip", AG_FMT(app),
                                             attempt.ptr ? "-" : "", AG_FMT(attempt));
    download *self = AG_ARENA_NEW(&request->arena, download, 1);
    *self = (download){request, ag_log_zip_open(logs, add_to_reply, &request->json.out, &request->err), is_remote};
    if (self->zip)
        request->writer = (ag_body_writer){write_more, close_download, self};
    return self->zip;
}

/* Downloads that wait for remote storage must not take all workers from the applications that are stored here. */
static bool answer_logs(ag_request *request)
{
    if (!ag_listing_options(ag_catalog_listing(request->catalog))->has_remote_logs)
        return begin_download(request, false);
    ag_pool_block_begin();
    bool has_begun = begin_download(request, true);
    ag_pool_block_end();
    return has_begun;
}

const ag_route ag_download_routes[] = {
    {"applications/{appId}/logs", AG_SCOPE_SERVER, AG_OWNERS, answer_logs, NULL,
     "The event logs of all attempts, unchanged, in a zip", NULL, "application/octet-stream", .is_sparks = true},
    {"applications/{appId}/{attemptId}/logs", AG_SCOPE_SERVER, AG_OWNERS, answer_logs, NULL,
     "The event log of one attempt, unchanged, in a zip", NULL, "application/octet-stream", .is_sparks = true},
    {0},
};
