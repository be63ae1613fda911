/* Why an application failed or was slow. */
#include "insight/cause/diagnosis.h"

#include "catalog/fleet/baseline.h"
#include "insight/text/diagnosis_text.h"
#include "server/api/common.h"
#include "server/core/access.h"

static bool diagnose(ag_request *request, ag_diagnosis *diagnosis)
{
    const ag_listed_log *listed = ag_access_attempt(request, request->app_id, request->attempt_id);
    if (!listed)
        return ag_fail(&request->err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(request->app_id));
    ag_run run = ag_stored_run_of(listed, request->reader.store, ag_access_abandoned_before(request), &request->arena);
    ag_app_reader app = ag_app_reader_of(request);
    *diagnosis = ag_diagnose(&app, run.outcome);
    diagnosis->app_id = run.app_id;
    diagnosis->attempt_id = run.attempt_id;
    diagnosis->name = run.name;
    diagnosis->user = run.user;
    diagnosis->spark_version = run.spark_version;
    return true;
}

static bool show_diagnosis(ag_request *request)
{
    ag_diagnosis diagnosis;
    return diagnose(request, &diagnosis) && ag_reply_with(request, &diagnosis);
}

static bool show_text(ag_request *request)
{
    ag_diagnosis diagnosis;
    if (!diagnose(request, &diagnosis))
        return false;
    ag_print_diagnosis(&diagnosis, &request->arena, &request->json.out);
    return true;
}

const ag_route ag_diagnosis_routes[] = {
    {"diagnosis", AG_SCOPE_STORE, AG_VIEWERS, show_diagnosis, &ag_diagnosis_type,
     "The root cause of a failure, errors by kind, findings, the critical path and core time",
     .defaults_to_newest = true},
    {"diagnosis/text", AG_SCOPE_STORE, AG_VIEWERS, show_text, NULL, "The diagnosis as text, for a ticket",
     .media_type = AG_TEXT_MEDIA_TYPE, .defaults_to_newest = true},
    {0},
};
