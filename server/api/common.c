#include "server/api/common.h"

#include "base/log.h"
#include "catalog/listing/kept.h"

#include <inttypes.h>

static const char *const directions[] = {[AG_ASCENDING] = "asc", [AG_DESCENDING] = "desc"};
const ag_type ag_direction_type = {AG_KIND_ENUM, sizeof(ag_direction), "Direction", .count = AG_COUNT(directions),
                                   .names = directions};

ag_app_reader ag_app_reader_of(ag_request *request)
{
    return (ag_app_reader){&request->reader, request->clock};
}

ag_range ag_param_window(const ag_request *request)
{
    return (ag_range){ag_param_number(request, "from"), ag_param_number(request, "to")};
}

bool ag_param_within(ag_request *request, const char *name, int64_t min, int64_t max, int64_t *value)
{
    *value = ag_param_number(request, name);
    if (*value == -1 && request->export) { /* an export has no largest page */
        *value = INT64_MAX;
        return true;
    }
    return (*value >= min && *value <= max) ||
           ag_fail(&request->err, AG_BAD_REQUEST,
                   "Bad value for parameter \"%s\".  Expected an integer from %" PRId64 " to %" PRId64
                   ", got \"%" PRId64 "\"",
                   name, min, max, *value);
}

bool ag_read_path_item(ag_request *request, const ag_item_kind *kind, ag_item_record *record)
{
    ag_app_reader app = ag_app_reader_of(request);
    int64_t id = request->ids[0], attempt = request->ids[1];
    if (ag_item_read(&app, kind, id, attempt, record))
        return true;
    if (kind == &ag_stage_items)
        return ag_fail(&request->err, AG_NOT_FOUND, "unknown stage attempt: %" PRId64 ".%" PRId64, id, attempt);
    return ag_fail(&request->err, AG_NOT_FOUND, "unknown %s: %" PRId64,
                   kind == &ag_job_items ? "job" : "query execution id", id);
}

bool ag_reply_with(ag_request *request, const void *reply)
{
    ag_value_print(request->route->reply, reply, &request->json);
    return true;
}

const ag_listed_log *ag_listed_log_of(ag_request *request)
{
    const ag_listed_log *log = ag_access_attempt(request, request->app_id, request->attempt_id);
    if (!log)
        ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(request->app_id));
    return log;
}

const ag_listed_log *ag_read_kept(ag_request *request, ag_kept_run *run)
{
    const ag_listed_log *log = ag_access_kept(request);
    ag_error failure = {0};
    if (log && ag_kept_read(log->path.ptr, &request->arena, run, &failure))
        return log;
    if (failure.code)
        ag_log_message(AG_ERROR, "%s", failure.message);
    ag_fail(&request->err, log ? AG_IO : AG_NOT_FOUND, "The kept summary of %.*s cannot be read.",
            AG_FMT(request->app_id));
    return NULL;
}
