/* Why an application failed or was slow. */
#include "insight/cause/diagnosis.h"

#include "catalog/fleet/cost.h"
#include "insight/text/diagnosis_text.h"
#include "insight/text/report.h"
#include "server/api/common.h"
#include "server/core/access.h"

static bool diagnose(ag_request *request, ag_diagnosis *diagnosis)
{
    const ag_listed_log *log = ag_listed_log_of(request);
    if (!log)
        return false;
    ag_circumstances around = ag_stored_circumstances(ag_access_outcomes(request), log, request->reader.store);
    ag_app_reader app = ag_app_reader_of(request);
    const ag_log_head *head = &ag_store_meta_of(request->reader.store)->head;
    *diagnosis = ag_diagnose(&app, &around);
    ag_price_findings(&diagnosis->findings, ag_prices_of(log), &request->arena);
    diagnosis->app_id = ag_mask_identifier(NULL, head->app_id, &request->arena);
    diagnosis->attempt_id = ag_mask_identifier(NULL, head->attempt_id, &request->arena);
    diagnosis->name = head->name;
    diagnosis->user = ag_mask_identifier(NULL, head->user, &request->arena);
    diagnosis->spark_version = head->spark_version;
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

static bool show_report(ag_request *request)
{
    ag_diagnosis diagnosis;
    if (!diagnose(request, &diagnosis))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_print_report(&app, &diagnosis, &request->json.out);
    return true;
}

const ag_route ag_diagnosis_routes[] = {
    {"diagnosis", AG_SCOPE_STORE, AG_VIEWERS, show_diagnosis, &ag_diagnosis_type,
     "The root cause of a failure, errors by kind, findings, the critical path and core time",
     .defaults_to_newest = true},
    {"diagnosis/text", AG_SCOPE_STORE, AG_VIEWERS, show_text, NULL, "The diagnosis as text, for a ticket",
     .media_type = AG_TEXT_MEDIA_TYPE, .defaults_to_newest = true},
    {"report", AG_SCOPE_STORE, AG_VIEWERS, show_report, NULL,
     "The diagnosis, tables, costliest stages and longest plans as one HTML file that needs no server",
     .media_type = "text/html;charset=utf-8", .defaults_to_newest = true},
    {0},
};
