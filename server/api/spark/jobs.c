#include "schemas/job.h"
#include "server/api/records.h"

static void print_if_wanted(ag_request *request, void *record, void *statuses)
{
    if (ag_set_allows(*(const uint32_t *)statuses, ((const ag_job *)record)->status))
        ag_value_print(&ag_job_type, record, &request->json);
}

static bool list_jobs(ag_request *request)
{
    uint32_t statuses = ag_param_set(request, "status");
    return ag_print_scan(request, ag_scan_begin(&request->reader, AG_JOBS, AG_NO_KEY, AG_DESCENDING), -1,
                         print_if_wanted, &statuses);
}

static bool show_job(ag_request *request)
{
    ag_job job;
    if (!ag_read_by_id(request, AG_JOBS, &job, "unknown job: "))
        return false;
    ag_value_print(&ag_job_type, &job, &request->json);
    return true;
}

const ag_route ag_job_routes[] = {
    {"jobs", AG_SCOPE_STORE, AG_VIEWERS, list_jobs, &ag_job_list_type, "All jobs, newest first",
     AG_PARAMS({"status", AG_PARAM_CHOICES, NULL, "Only jobs in these states", &ag_job_status_type}),
     .is_sparks = true},
    {"jobs/{jobId:number}", AG_SCOPE_STORE, AG_VIEWERS, show_job, &ag_job_type, "One job", .is_sparks = true},
    {0},
};
