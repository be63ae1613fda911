/* Why an application failed or was slow. */
#include "insight/cause/diagnosis.h"

#include "catalog/fleet/cost.h"
#include "insight/text/diagnosis_text.h"
#include "insight/text/report.h"
#include "server/api/common.h"
#include "server/core/access.h"

static void name_run(ag_request *request, const ag_listed_log *log, const ag_log_head *head, ag_diagnosis *diagnosis)
{
    ag_price_findings(&diagnosis->findings, ag_prices_of(log), &request->arena);
    diagnosis->app_id = ag_mask_identifier(NULL, head->app_id, &request->arena);
    diagnosis->attempt_id = ag_mask_identifier(NULL, head->attempt_id, &request->arena);
    diagnosis->name = head->name;
    diagnosis->user = ag_mask_identifier(NULL, head->user, &request->arena);
    diagnosis->spark_version = head->spark_version;
}

static bool recall(ag_request *request, ag_diagnosis *diagnosis)
{
    ag_kept_run run;
    const ag_listed_log *log = ag_read_kept(request, &run);
    if (!log)
        return false;
    *diagnosis = run.diagnosis;
    diagnosis->notes = (ag_str_list){0};
    AG_APPEND(&request->arena, diagnosis->notes,
              AG_STR("The log has been cleaned away. This is the diagnosis that was kept."));
    AG_EACH (note, run.diagnosis.notes)
        AG_APPEND(&request->arena, diagnosis->notes, *note);
    name_run(request, log, &run.head, diagnosis);
    return true;
}

static bool diagnose(ag_request *request, ag_diagnosis *diagnosis)
{
    if (!request->reader.store)
        return recall(request, diagnosis);
    const ag_listed_log *log = ag_listed_log_of(request);
    if (!log)
        return false;
    ag_circumstances around = ag_stored_circumstances(ag_access_outcomes(request), log, request->reader.store);
    ag_app_reader app = ag_app_reader_of(request);
    *diagnosis = ag_diagnose(&app, &around);
    name_run(request, log, &ag_store_meta_of(request->reader.store)->head, diagnosis);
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
     .defaults_to_newest = true, .serves_kept = true},
    {"diagnosis/text", AG_SCOPE_STORE, AG_VIEWERS, show_text, NULL, "The diagnosis as text, for a ticket",
     .media_type = AG_TEXT_MEDIA_TYPE, .defaults_to_newest = true, .serves_kept = true},
    {"report", AG_SCOPE_STORE, AG_VIEWERS, show_report, NULL,
     "The diagnosis, tables, costliest stages and longest plans as one HTML file that needs no server",
     .media_type = "text/html;charset=utf-8", .defaults_to_newest = true},
    {0},
};
