#include "insight/cause/failures.h"

#include "insight/cause/executors.h"
#include "insight/cause/groups.h"
#include "insight/core/executions.h"
#include "insight/core/items.h"
#include "insight/core/walk.h"
#include "schemas/session.h"
#include "schemas/streaming.h"

enum { KEPT_FAILURES = 256, DEFAULT_BROADCAST_SECONDS = 300 };

void ag_fill_job_times(const ag_run_errors *errors, ag_job *job)
{
    if (job->submission_time != AG_NONE)
        return;
    ag_arena arena = {0};
    ag_stage stage;
    AG_EACH (id, job->stage_ids)
        if (ag_read_into(errors->app->reader, AG_STAGES, AG_KEY(*id, 0), &stage, &arena)) {
            job->submission_time = AG_MAX(job->submission_time, ag_or(stage.submission_time, stage.first_launch_time));
            job->completion_time = AG_MAX(job->completion_time, stage.completion_time);
        }
    ag_arena_free(&arena);
}

static bool is_real_failure(const ag_failure *failure)
{
    return failure->group && !ag_kind_is(failure->group->kind, AG_NO_FAULT);
}

static ag_failure of_kind(ag_run_errors *errors, ag_error_kind kind, ag_occurrence seen)
{
    return (ag_failure){seen.time, ag_group_variant(errors, NULL, kind, NULL), seen};
}

static ag_failure blame_text(ag_run_errors *errors, const ag_error_text *error, ag_occurrence seen)
{
    if (error->task != AG_NONE) {
        seen.stage = error->stage;
        seen.attempt = error->attempt;
        seen.task = error->task;
    }
    ag_error_digest digest = ag_digest_error(error);
    ag_group *group = ag_blame(errors, &digest, error, &seen, AG_GROUP_LIMIT);
    /* The task's own error was grouped before it was masked, and may have turned out to be a symptom. */
    const ag_fatal_task *fatal = ag_map_get_id(&errors->fatal_tasks, error->stage);
    const ag_retry *retry = ag_map_get_id(&errors->retries, error->task);
    if (retry)
        group = retry->group;
    else if (fatal && fatal->seen.task == error->task && fatal->group->grouping == AG_BY_PATTERN)
        group = fatal->group;
    return ag_kind_is(group->kind, AG_NO_FAULT) ? of_kind(errors, group->kind, seen)
                                                : (ag_failure){seen.time, group, seen};
}

static bool read_query_of(const ag_run_errors *errors, const ag_job *job, ag_execution *query)
{
    return job->sql_id != AG_NONE && ag_read(errors->app->reader, AG_EXECUTIONS, AG_KEY(job->sql_id), query);
}

/* Reads a time setting, which is in seconds unless it names a unit. Gives 0 or less if it is off or makes no sense. */
static double seconds_in(ag_str setting)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}, {"", 1}};
    size_t unit = 0;
    while (!ag_str_ends(setting, units[unit].suffix) && unit + 1 < AG_COUNT(units))
        unit++;
    setting.len -= strlen(units[unit].suffix);
    return (double)ag_or(ag_parse_id(setting), 0) * units[unit].seconds;
}

/* Before Spark 3.4, a query's own error is not logged. The job starts a little after the timer does. */
static bool is_silent_timeout(const ag_run_errors *errors, const ag_job *job, const ag_execution *query)
{
    static const char key[] = "spark.sql.broadcastTimeout";
    ag_str setting = ag_str_or(ag_map_value(query->settings, key), ag_map_value(errors->settings, key));
    double seconds = setting.ptr ? seconds_in(ag_str_trim(setting)) : DEFAULT_BROADCAST_SECONDS;
    return ag_str_starts(job->description, "broadcast exchange") && seconds > 0 && job->submission_time != AG_NONE &&
           job->completion_time != AG_NONE && (double)(job->completion_time - job->submission_time) >= 900 * seconds;
}

/* Spark cancels jobs itself, and how their query ended tells why. */
static ag_error_kind kind_of_cancel(const ag_run_errors *errors, const ag_job *job, ag_error_kind stated)
{
    ag_execution query = {0};
    ag_str error = read_query_of(errors, job, &query) ? query.error : AG_NO_STR;
    if (error.ptr && !error.len)
        return AG_ERROR_NOT_NEEDED;
    if (stated == AG_ERROR_SHUTDOWN)
        return stated;
    if (!error.ptr && is_silent_timeout(errors, job, &query))
        return AG_ERROR_BROADCAST_TIMEOUT;
    ag_error_text own = ag_read_error(error);
    bool has_failed = error.len && !ag_kind_is(ag_kind_of(&own), AG_NO_FAULT);
    return has_failed || ag_str_find(job->failure, AG_STR("query has failed")) ? AG_ERROR_CANCELLED_AFTER_FAILURE
                                                                               : stated;
}

static bool has_outer_line(const ag_run_errors *errors, const ag_occurrence *task, ag_str line)
{
    ag_error_text own = ag_read_error(ag_read_task_error(errors->app, AG_KEY(task->stage, task->attempt), task->task));
    return ag_pattern_hash(own.chain[0]) == ag_pattern_hash(line);
}

/* Spark 4 hands some errors on as they are, without naming the task or its causes. */
static const ag_fatal_task *fatal_task_of(ag_run_errors *errors, const ag_job *job, const ag_error_text *error)
{
    const ag_fatal_task *found = NULL;
    AG_EACH (stage, job->stage_ids) {
        const ag_fatal_task *fatal = ag_map_get_id(&errors->fatal_tasks, *stage);
        bool fits = fatal && (error->shape == AG_SHAPE_FETCH ? fatal->is_fetch
                                                             : has_outer_line(errors, &fatal->seen, error->chain[0]));
        if (fits && (!found || fatal->seen.time > found->seen.time))
            found = fatal;
    }
    return found;
}

static ag_failure blame_job(ag_run_errors *errors, const ag_job *job)
{
    int64_t time = ag_or(job->completion_time, errors->meta->summary.last_event_time);
    ag_occurrence seen = ag_new_occurrence(AG_SOURCE_JOB, time);
    seen.job = job->id;
    seen.sql = job->sql_id;
    seen.origin = job->origin;
    ag_error_text error = ag_read_error(job->failure);
    const ag_fatal_task *fatal = error.task == AG_NONE ? fatal_task_of(errors, job, &error) : NULL;
    if (fatal) {
        seen.stage = fatal->seen.stage;
        seen.attempt = fatal->seen.attempt;
        seen.task = fatal->seen.task;
        seen.executor = fatal->seen.executor;
        return (ag_failure){time, fatal->group, seen};
    }
    ag_failure failure = blame_text(errors, &error, seen);
    return is_real_failure(&failure) ? failure
                                     : of_kind(errors, kind_of_cancel(errors, job, failure.group->kind), seen);
}

static void keep_earlier_failure(ag_failure *kept, ag_failure other)
{
    if (is_real_failure(&other) && (!kept->group || other.time < kept->time))
        *kept = other;
}

static ag_failure blame_query(ag_run_errors *errors, const ag_execution *query, bool looks_inside);

/* Gives the first failure among the parts. It has no group if none failed. */
static ag_failure blame_parts(ag_run_errors *errors, ag_i64_list jobs, ag_i64_list queries, bool looks_inside)
{
    ag_reader *reader = errors->app->reader;
    ag_failure found = {0};
    ag_item_record part;
    AG_EACH (id, jobs)
        if (ag_read(reader, AG_JOBS, AG_KEY(*id), &part) && part.job.status == AG_JOB_FAILED)
            keep_earlier_failure(&found, blame_job(errors, &part.job));
    for (size_t i = 0; i < queries.count && !found.group; i++)
        if (ag_read(reader, AG_EXECUTIONS, AG_KEY(queries.items[i]), &part) &&
            ag_execution_status(&part.execution) == AG_SQL_FAILED)
            keep_earlier_failure(&found, blame_query(errors, &part.execution, looks_inside));
    return found;
}

/* A whole that failed through a part keeps the part's error, but its own end time. */
static ag_failure blame_whole(ag_run_errors *errors, ag_failure part, ag_str text, ag_occurrence seen)
{
    ag_error_text error = ag_read_error(text);
    return part.group ? (ag_failure){seen.time, part.group, part.seen} : blame_text(errors, &error, seen);
}

/* Spark nests queries one deep. Looking no further keeps a damaged log from leading in a circle. */
static ag_failure blame_query(ag_run_errors *errors, const ag_execution *query, bool looks_inside)
{
    ag_reader *reader = errors->app->reader;
    ag_occurrence seen = ag_new_occurrence(AG_SOURCE_SQL, ag_or(query->completion_time, query->submission_time));
    seen.sql = query->id;
    seen.origin = query->origin;
    ag_i64_list nested = {0};
    if (looks_inside)
        nested = ag_link_targets(reader, (ag_link){AG_SUBJECT_SQL, query->id}, 0).executions;
    ag_failure part = blame_parts(errors, ag_execution_jobs(query, reader->arena).failed, nested, false);
    return blame_whole(errors, part, ag_execution_error(reader, query), seen);
}

static int compare_failures(const void *left, const void *right)
{
    const ag_failure *a = left, *b = right;
    if (a->time != b->time)
        return AG_COMPARE(a->time, b->time);
    return a->seen.job != b->seen.job ? AG_COMPARE(a->seen.job, b->seen.job) : AG_COMPARE(a->seen.sql, b->seen.sql);
}

static void keep_latest(ag_run_errors *errors)
{
    AG_SORT(errors->failures, compare_failures);
    if (errors->failures.count <= KEPT_FAILURES)
        return;
    ag_failure *items = errors->failures.items;
    memmove(items, items + errors->failures.count - KEPT_FAILURES, KEPT_FAILURES * sizeof *items);
    errors->failures.count = KEPT_FAILURES;
}

/* Returns the counts of its group, for the caller to add to. */
static ag_error_group *record(ag_run_errors *errors, ag_failure failure)
{
    ag_group *group = failure.group;
    ag_group_add(errors, group, &failure.seen);
    errors->was_interrupted |= group->kind == AG_ERROR_SHUTDOWN;
    if (group->kind == AG_ERROR_CANCELLED)
        errors->last_cancel = AG_MAX(errors->last_cancel, failure.time);
    if (is_real_failure(&failure)) {
        for (ag_group *link = group; link; link = link->cause)
            link->has_failed_work = true;
        AG_PUSH(errors->failures, failure);
        if (errors->failures.count == (size_t)2 * KEPT_FAILURES)
            keep_latest(errors);
    }
    return &group->counts;
}

typedef struct {
    ag_run_errors *errors;
    int64_t next_id;
    bool has_cancelled;  /* The shutdown cancelled some of the unfinished jobs. */
    ag_failure of_query; /* This caches the last query that was looked up. */
    int64_t query_id;
} job_walk;

static void add_missing(job_walk *walk, int64_t id)
{
    ag_id_sample *missing = &walk->errors->missing_jobs;
    for (; walk->next_id < id && missing->ids.count < AG_MAX_SAMPLE_IDS; walk->next_id++)
        ag_sample_add(missing, walk->next_id, walk->errors->arena);
    missing->count += id > walk->next_id ? id - walk->next_id : 0;
    walk->next_id = AG_MAX(walk->next_id, id + 1);
}

static void add_unfinished(ag_run_errors *errors, const ag_job *job)
{
    if (!errors->unfinished_jobs.count)
        errors->unfinished_since = job->submission_time;
    ag_sample_add(&errors->unfinished_jobs, job->id, errors->arena);
}

/* Gives NULL unless the job's query failed. */
static ag_group *group_of_query(job_walk *walk, const ag_job *job)
{
    ag_execution query;
    if (!walk->of_query.group || walk->query_id != job->sql_id) {
        bool has_failed = read_query_of(walk->errors, job, &query) && ag_execution_status(&query) == AG_SQL_FAILED;
        walk->of_query = has_failed ? blame_query(walk->errors, &query, true) : (ag_failure){0};
        walk->query_id = job->sql_id;
    }
    return is_real_failure(&walk->of_query) ? walk->of_query.group : NULL;
}

/* A job with no end event may only have lost it. But Spark does not flush the log at a stage's start, so the last job
 * of a killed driver may show no stage at all. */
static bool was_still_working(const ag_run_errors *errors, const ag_job *job)
{
    return job->active_stages > 0 || job->failed_stages > 0 ||
           (errors->meta->summary.end_time == AG_NONE && job->completed_indices + job->skipped_tasks < job->tasks);
}

static void visit_job(const ag_item_record *item_record, const ag_item *item, void *context)
{
    job_walk *walk = context;
    ag_run_errors *errors = walk->errors;
    ag_job timed = item_record->job, *job = &timed;
    if (job->status == AG_JOB_FAILED &&
        !ag_read(errors->app->reader, AG_JOBS, AG_KEY(item->id), job)) /* This masks it. */
        return;
    ag_fill_job_times(errors, job);
    ag_execution query;
    add_missing(walk, item->id);
    errors->last_start = AG_MAX(errors->last_start, job->submission_time);
    if (job->status == AG_JOB_SUCCEEDED) {
        errors->last_success = AG_MAX(errors->last_success, job->completion_time);
        errors->actions += job->sql_id == AG_NONE;
        if (!walk->has_cancelled && errors->meta->summary.end_time != AG_NONE)
            errors->unfinished_jobs = (ag_id_sample){0}; /* Their end events were probably dropped. */
    } else if (job->status == AG_JOB_FAILED) {
        ag_failure failure = blame_job(errors, job);
        if (failure.group->kind == AG_ERROR_CANCELLED_AFTER_FAILURE)
            failure.group = ag_group_variant(errors, NULL, failure.group->kind, group_of_query(walk, job));
        ag_sample_add(&record(errors, failure)->jobs, job->id, errors->arena);
        if (failure.group->kind == AG_ERROR_SHUTDOWN) {
            walk->has_cancelled = true;
            add_unfinished(errors, job);
        }
    } else if (was_still_working(errors, job) &&
               !(read_query_of(errors, job, &query) && query.error.ptr && !query.error.len)) {
        add_unfinished(errors, job);
    }
}

static void visit_query(const ag_item_record *item_record, const ag_item *item, void *context)
{
    ag_run_errors *errors = context;
    const ag_execution *query = &item_record->execution;
    errors->last_start = AG_MAX(errors->last_start, query->submission_time);
    ag_execution masked;
    if (item->status == AG_SQL_FAILED && ag_read(errors->app->reader, AG_EXECUTIONS, AG_KEY(query->id), &masked))
        ag_sample_add(&record(errors, blame_query(errors, &masked, true))->executions, query->id, errors->arena);
    else if (query->error.ptr)
        errors->last_success = AG_MAX(errors->last_success, query->completion_time);
    errors->actions += item->status == AG_SQL_COMPLETED && query->jobs.count;
    if (query->completion_time == AG_NONE && errors->meta->summary.end_time == AG_NONE)
        errors->unfinished_query = query->id;
    else if (query->root_id == query->id && query->submission_time >= errors->last_start)
        errors->unfinished_query = AG_NONE; /* A later query ended, so an earlier end event was probably dropped. */
}

static void add_operation(ag_run_errors *errors, const ag_scan *scan, const void *stored)
{
    const ag_operation *operation = stored;
    ag_link self = {(ag_subject)ag_scan_number(scan, 0), ag_scan_number(scan, 1)};
    ag_occurrence seen =
        ag_new_occurrence(AG_SOURCE_OPERATION, operation->finish ? operation->finish : operation->close);
    seen.origin.operation_subject = self.subject;
    seen.origin.operation = self.number;
    if (operation->outcome == AG_OPERATION_OUTCOME_CANCELED) {
        record(errors, of_kind(errors, AG_ERROR_CANCELLED, seen))->operations++;
    } else if (operation->outcome == AG_OPERATION_OUTCOME_FAILED) {
        ag_targets parts = ag_link_targets(errors->app->reader, self, 0);
        ag_failure part = blame_parts(errors, parts.jobs, parts.executions, true);
        record(errors, blame_whole(errors, part, operation->detail, seen))->operations++;
    }
}

static void add_run(ag_run_errors *errors, const ag_scan *scan, const void *stored)
{
    const ag_stream_run *run = stored;
    if (run->status != AG_RUN_FAILED)
        return;
    ag_occurrence seen = ag_new_occurrence(AG_SOURCE_RUN, run->end_time);
    seen.origin.run = ag_scan_number(scan, 0);
    seen.origin.batch = run->latest_batch > run->last_batch ? run->latest_batch : AG_NONE;
    ag_targets parts =
        ag_link_targets(errors->app->reader, (ag_link){AG_SUBJECT_RUN, seen.origin.run}, seen.origin.batch);
    ag_failure part = blame_parts(errors, parts.jobs, parts.executions, true);
    record(errors, blame_whole(errors, part, run->exception, seen))->runs++;
}

static void scan_table(ag_run_errors *errors, ag_table table,
                       void (*add)(ag_run_errors *, const ag_scan *, const void *))
{
    ag_reader *reader = errors->app->reader;
    ag_arena for_record = {0};
    ag_scan *scan = ag_scan_begin(reader, table, AG_NO_KEY, AG_ASCENDING);
    void *stored = ag_arena_take(errors->arena, ag_scan_type(scan)->size);
    reader->arena = &for_record;
    for (; ag_scan_next(scan, stored); ag_arena_reset(&for_record))
        add(errors, scan, stored);
    reader->arena = errors->arena;
    ag_scan_end(scan);
    ag_arena_free(&for_record);
}

void ag_gather_failures(ag_run_errors *errors)
{
    const ag_run_summary *summary = &errors->meta->summary;
    ag_items_visit(errors->app, &ag_job_items, AG_NUMBERS_ONLY, visit_job, &(job_walk){errors});
    ag_items_visit(errors->app, &ag_sql_items, AG_NUMBERS_ONLY, visit_query, errors);
    scan_table(errors, AG_OPERATIONS, add_operation);
    scan_table(errors, AG_RUNS, add_run);
    if (summary->ends_in_failure && !errors->failures.count && errors->meta->counts.ends_without_start) {
        ag_occurrence seen = ag_new_occurrence(AG_SOURCE_SUMMARY, summary->last_event_time);
        record(errors, blame_whole(errors, (ag_failure){0}, summary->cause, seen));
    }
    errors->was_interrupted |= errors->unfinished_jobs.count > 0;
    keep_latest(errors);
}
