/* Jobs, stages and SQL executions as they really went. */
#include <inttypes.h>

#include "insight/views/lists.h"
#include "insight/views/stages.h"
#include "server/api/common.h"

typedef ag_item_sort ag_job_sort, ag_stage_sort, ag_sql_sort;
AG_DEFINE_ENUM(job_sort, "JobSort", AG_JOB_SORTS);
AG_DEFINE_ENUM(stage_sort, "StageSort", AG_STAGE_SORTS);
AG_DEFINE_ENUM(sql_sort, "SqlSort", AG_COMMON_SORTS);

/* Takes the query's kind and own filters, and adds the rest. */
static bool list(ag_request *request, ag_list_query query)
{
    if (!ag_param_within(request, "length", 0, AG_MAX_PAGE_LENGTH, &query.length))
        return false;
    query.offset = ag_param_number(request, "offset");
    query.statuses = ag_param_set(request, "status");
    query.window = ag_param_window(request);
    query.text = ag_param_text(request, "text");
    query.sort = (ag_item_sort)ag_param_number(request, "sortBy");
    query.direction = (ag_direction)ag_param_number(request, "order");
    ag_app_reader app = ag_app_reader_of(request);
    ag_item_page page = ag_list_items(&app, &query);
    return ag_reply_with(request, &page);
}

typedef struct {
    ag_str group, tag;
    int64_t sql_id;
} job_filter;

static bool job_passes(const ag_item_record *record, void *context)
{
    const job_filter *filter = context;
    const ag_job *job = &record->job;
    bool has_tag = !filter->tag.ptr;
    AG_EACH (tag, job->tags)
        has_tag = has_tag || ag_str_eq(*tag, filter->tag);
    return has_tag && (!filter->group.ptr || ag_str_eq(job->group, filter->group)) &&
           (filter->sql_id == AG_NONE || job->sql_id == filter->sql_id);
}

static bool list_jobs(ag_request *request)
{
    job_filter filter = {ag_param_text(request, "group"), ag_param_text(request, "tag"),
                         ag_param_number(request, "sqlExecutionId")};
    return list(request, (ag_list_query){&ag_job_items, .passes = job_passes, .context = &filter});
}

static bool stage_passes(const ag_item_record *record, void *context)
{
    const ag_str *pool = context;
    return !pool->ptr || (ag_stage_has_run(&record->stage) && ag_str_eq(record->stage.pool, *pool));
}

static bool list_stages(ag_request *request)
{
    ag_str pool = ag_param_text(request, "pool");
    int64_t job_id = ag_param_number(request, "jobId");
    ag_job job;
    if (job_id != AG_NONE && !ag_read(&request->reader, AG_JOBS, AG_KEY(job_id), &job))
        return ag_fail(&request->err, AG_NOT_FOUND, "unknown job: %" PRId64, job_id);
    return list(request, (ag_list_query){&ag_stage_items, .passes = stage_passes, .context = &pool,
                                         .job = job_id == AG_NONE ? NULL : &job});
}

typedef struct {
    ag_reader *reader;
    bool only_roots;
    int64_t root_id;
} sql_filter;

static bool execution_passes(const ag_item_record *record, void *context)
{
    const sql_filter *filter = context;
    int64_t root_id = record->execution.root_id;
    bool is_nested = root_id != record->execution.id;
    if (filter->root_id != AG_NONE && (!is_nested || root_id != filter->root_id))
        return false;
    ag_execution root; /* compaction may have dropped it */
    return !filter->only_roots || !is_nested || !ag_read(filter->reader, AG_EXECUTIONS, AG_KEY(root_id), &root);
}

static bool list_executions(ag_request *request)
{
    sql_filter filter = {&request->reader, ag_param_flag(request, "roots"),
                         ag_param_number(request, "rootExecutionId")};
    return list(request, (ag_list_query){&ag_sql_items, .passes = execution_passes, .context = &filter});
}

static bool show_summary(ag_request *request, const ag_item_kind *kind)
{
    ag_item_record record;
    if (!ag_read_path_item(request, kind, &record))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    void *summary = ag_arena_take(&request->arena, kind->summary->size);
    kind->summarise(&app, &record, SIZE_MAX, summary);
    return ag_reply_with(request, summary);
}

static bool show_job(ag_request *request)
{
    return show_summary(request, &ag_job_items);
}

static bool show_execution(ag_request *request)
{
    return show_summary(request, &ag_sql_items);
}

static bool show_job_graph(ag_request *request)
{
    ag_item_record record;
    if (!ag_read_path_item(request, &ag_job_items, &record))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_job_stage_list stages = ag_job_graph(&app, &record.job);
    return ag_reply_with(request, &stages);
}

static bool show_stage(ag_request *request)
{
    ag_item_record record;
    if (!ag_read_path_item(request, &ag_stage_items, &record))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_stage_profile profile = ag_profile_stage(&app, &record.stage);
    return ag_reply_with(request, &profile);
}

#define LIST_PARAMS(statuses, sorts)                                                                            \
    AG_BOUNDED_PAGE_PARAMS, {"sortBy", AG_PARAM_CHOICE, "id", "Ids break ties", sorts}, AG_ORDER_PARAM("desc"), \
        {"status", AG_PARAM_CHOICES, NULL, "Only those in these states", statuses},                             \
        {"text", AG_PARAM_TEXT, NULL, "Only those with this id, or with this text in any case"}, AG_WINDOW_PARAMS

const ag_route ag_summary_routes[] = {
    {"jobs/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_jobs, &ag_job_page_type, "A sorted, filtered page of jobs",
     AG_PARAMS(LIST_PARAMS(&ag_job_status_type, &ag_job_sort_type), {"group", AG_PARAM_TEXT, NULL, "Only this group's"},
               {"tag", AG_PARAM_TEXT, NULL, "Only those with this tag"},
               {"sqlExecutionId", AG_PARAM_COUNT, NULL, "Only this execution's"})},
    {"jobs/{jobId:number}/summary", AG_SCOPE_STORE, AG_VIEWERS, show_job, &ag_job_summary_type,
     "One job's true counts, user and SQL text"},
    {"jobs/{jobId:number}/graph", AG_SCOPE_STORE, AG_VIEWERS, show_job_graph, &ag_job_stage_list_type,
     "A job's stages, with their parents and RDDs"},
    {"stages/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_stages, &ag_stage_page_type,
     "A sorted, filtered page of stage attempts",
     AG_PARAMS(LIST_PARAMS(&ag_stage_status_type, &ag_stage_sort_type),
               {"pool", AG_PARAM_TEXT, NULL, "Only those that ran in this pool"},
               {"jobId", AG_PARAM_COUNT, NULL, "Only this job's; a stage that it did not run shows as skipped"})},
    {AG_STAGE_PATH "/profile", AG_SCOPE_STORE, AG_VIEWERS, show_stage, &ag_stage_profile_type,
     "A stage attempt as it ran: its time, errors, locality, executors and RDDs"},
    {"sql/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_executions, &ag_sql_page_type,
     "A sorted, filtered page of SQL executions",
     AG_PARAMS(LIST_PARAMS(&ag_sql_status_type, &ag_sql_sort_type),
               {"roots", AG_PARAM_FLAG, "false", "Leave out those nested in another"},
               {"rootExecutionId", AG_PARAM_COUNT, NULL, "Only those nested in this one"})},
    {"sql/{executionId:number}/summary", AG_SCOPE_STORE, AG_VIEWERS, show_execution, &ag_sql_summary_type,
     "One SQL execution's outcome, user and SQL text"},
    {0},
};
