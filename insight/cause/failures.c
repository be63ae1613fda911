/* The clues in jobs, SQL executions, operations and streaming runs. Each is blamed on the innermost part of it that
 * failed, so that one error is one group however many layers report it. */
#include "insight/cause/groups.h"
#include "insight/cause/suspects.h"
#include "insight/core/executions.h"
#include "insight/core/items.h"
#include "schemas/session.h"
#include "schemas/streaming.h"
#include "store/indexes.h"

enum { KEPT_FAILURES = 256, DEFAULT_BROADCAST_SECONDS = 300 };

static bool is_fault(const ag_failure *failure)
{
    return failure->group && !ag_kind_is(failure->group->kind, AG_NO_FAULT);
}

static ag_failure of_kind(ag_clues *clues, ag_error_kind kind, ag_sighting seen)
{
    return (ag_failure){seen.time, ag_group_variant(clues, NULL, kind, NULL), seen};
}

static ag_failure blame_text(ag_clues *clues, const ag_error_text *error, ag_sighting seen)
{
    if (error->task != AG_NONE) {
        seen.stage = error->stage;
        seen.attempt = error->attempt;
        seen.task = error->task;
    }
    ag_group *group = ag_blame(clues, error, &seen, AG_GROUP_LIMIT);
    return ag_kind_is(group->kind, AG_NO_FAULT) ? of_kind(clues, group->kind, seen)
                                                : (ag_failure){seen.time, group, seen};
}

static bool read_query_of(const ag_clues *clues, const ag_job *job, ag_execution *query)
{
    return job->sql_id != AG_NONE && ag_read(clues->app->reader, AG_EXECUTIONS, AG_KEY(job->sql_id), query);
}

/* Of a setting that is in seconds unless it names a unit. Not above 0 if it is switched off, or makes no sense. */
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
    return (double)ag_or(ag_id_in(setting), 0) * units[unit].seconds;
}

/* Before Spark 3.4, a query's own error is not logged. The job starts a little after the timer does. */
static bool is_silent_timeout(const ag_clues *clues, const ag_job *job, const ag_execution *query)
{
    static const char key[] = "spark.sql.broadcastTimeout";
    ag_str setting = ag_str_or(ag_map_value(query->settings, key), ag_map_value(clues->settings, key));
    double seconds = setting.ptr ? seconds_in(ag_str_trim(setting)) : DEFAULT_BROADCAST_SECONDS;
    return ag_str_starts(job->description, "broadcast exchange") && seconds > 0 && job->submission_time != AG_NONE &&
           job->completion_time != AG_NONE && (double)(job->completion_time - job->submission_time) >= 900 * seconds;
}

/* Spark cancels jobs itself, and how their query ended tells why. */
static ag_error_kind kind_of_cancel(const ag_clues *clues, const ag_job *job, ag_error_kind stated)
{
    ag_execution query = {0};
    ag_str error = read_query_of(clues, job, &query) ? query.error : AG_NO_STR;
    if (error.ptr && !error.len)
        return AG_ERROR_NOT_NEEDED;
    if (stated == AG_ERROR_SHUTDOWN)
        return stated;
    if (!error.ptr && is_silent_timeout(clues, job, &query))
        return AG_ERROR_BROADCAST_TIMEOUT;
    ag_error_text told = ag_read_error(error);
    bool has_failed = error.len && !ag_kind_is(ag_kind_of(&told), AG_NO_FAULT);
    return has_failed || ag_str_find(job->failure, AG_STR("query has failed")) ? AG_ERROR_CANCELLED_AFTER_FAILURE
                                                                               : stated;
}

/* Spark 4 hands some errors on as they are, without naming the task or its causes. */
static const ag_last_straw *straw_of(ag_clues *clues, const ag_job *job, const ag_error_text *error)
{
    uint64_t pattern = ag_pattern_hash(clues, error->chain[0]);
    const ag_last_straw *found = NULL;
    AG_EACH (stage, job->stage_ids) {
        const ag_last_straw *straw = ag_map_get_id(&clues->last_straws, *stage);
        bool fits = straw && (error->shape == AG_SHAPE_FETCH ? straw->is_fetch : straw->outer_pattern == pattern);
        if (fits && (!found || straw->seen.time > found->seen.time))
            found = straw;
    }
    return found;
}

static ag_failure blame_job(ag_clues *clues, const ag_job *job)
{
    int64_t time = ag_or(job->completion_time, clues->meta->summary.last_event_time);
    ag_sighting seen = ag_new_sighting(AG_WITNESS_JOB, time);
    seen.job = job->id;
    seen.sql = job->sql_id;
    seen.origin = job->origin;
    ag_error_text error = ag_read_error(job->failure);
    const ag_last_straw *straw = error.task == AG_NONE ? straw_of(clues, job, &error) : NULL;
    if (straw) {
        seen.stage = straw->seen.stage;
        seen.attempt = straw->seen.attempt;
        seen.task = straw->seen.task;
        seen.executor = straw->seen.executor;
        return (ag_failure){time, straw->group, seen};
    }
    ag_failure failure = blame_text(clues, &error, seen);
    return is_fault(&failure) ? failure : of_kind(clues, kind_of_cancel(clues, job, failure.group->kind), seen);
}

static void keep_earlier_fault(ag_failure *kept, ag_failure other)
{
    if (is_fault(&other) && (!kept->group || other.time < kept->time))
        *kept = other;
}

static ag_failure blame_query(ag_clues *clues, const ag_execution *query, bool looks_inside);

/* The first fault among them; it has no group if there is none. */
static ag_failure blame_parts(ag_clues *clues, ag_i64_list jobs, ag_i64_list queries, bool looks_inside)
{
    ag_reader *reader = clues->app->reader;
    ag_failure found = {0};
    ag_item_record part;
    AG_EACH (id, jobs)
        if (ag_read(reader, AG_JOBS, AG_KEY(*id), &part) && part.job.status == AG_JOB_FAILED)
            keep_earlier_fault(&found, blame_job(clues, &part.job));
    for (size_t i = 0; i < queries.count && !found.group; i++)
        if (ag_read(reader, AG_EXECUTIONS, AG_KEY(queries.items[i]), &part) &&
            ag_execution_status(&part.execution) == AG_SQL_FAILED)
            keep_earlier_fault(&found, blame_query(clues, &part.execution, looks_inside));
    return found;
}

/* What holds failed parts ends later than they do. */
static ag_failure blame_whole(ag_clues *clues, ag_failure part, ag_str text, ag_sighting seen)
{
    ag_error_text error = ag_read_error(text);
    return part.group ? (ag_failure){seen.time, part.group, part.seen} : blame_text(clues, &error, seen);
}

/* Spark nests queries one deep. Looking no further keeps a damaged log from leading in a circle. */
static ag_failure blame_query(ag_clues *clues, const ag_execution *query, bool looks_inside)
{
    ag_reader *reader = clues->app->reader;
    ag_sighting seen = ag_new_sighting(AG_WITNESS_SQL, ag_or(query->completion_time, query->submission_time));
    seen.sql = query->id;
    seen.origin = query->origin;
    ag_i64_list nested = {0};
    if (looks_inside)
        nested = ag_link_targets(reader, (ag_link){AG_SUBJECT_SQL, query->id}, 0).executions;
    ag_failure part = blame_parts(clues, ag_execution_jobs(query, reader->arena).failed, nested, false);
    return blame_whole(clues, part, ag_execution_error(reader, query), seen);
}

static int compare_failures(const void *left, const void *right)
{
    const ag_failure *a = left, *b = right;
    if (a->time != b->time)
        return AG_COMPARE(a->time, b->time);
    return a->seen.job != b->seen.job ? AG_COMPARE(a->seen.job, b->seen.job) : AG_COMPARE(a->seen.sql, b->seen.sql);
}

static void keep_latest(ag_clues *clues)
{
    AG_SORT(clues->failures, compare_failures);
    if (clues->failures.count <= KEPT_FAILURES)
        return;
    ag_failure *items = clues->failures.items;
    memmove(items, items + clues->failures.count - KEPT_FAILURES, KEPT_FAILURES * sizeof *items);
    clues->failures.count = KEPT_FAILURES;
}

/* Returns the counts of its group, for the caller to add to. */
static ag_error_group *record(ag_clues *clues, ag_failure failure)
{
    ag_group *group = failure.group;
    ag_group_add(clues, group, &failure.seen);
    clues->was_interrupted |= group->kind == AG_ERROR_SHUTDOWN;
    if (group->kind == AG_ERROR_CANCELLED)
        clues->last_cancel = AG_MAX(clues->last_cancel, failure.time);
    if (is_fault(&failure)) {
        for (ag_group *link = group; link; link = link->cause)
            link->has_failed_work = true;
        AG_PUSH(clues->failures, failure);
        if (clues->failures.count == (size_t)2 * KEPT_FAILURES)
            keep_latest(clues);
    }
    return &group->counts;
}

typedef struct {
    ag_clues *clues;
    int64_t next_id;
    bool has_cancelled;  /* some of the unfinished jobs are known to be so */
    ag_failure of_query; /* the one that was last looked up */
    int64_t query_id;
} job_walk;

static void add_missing(job_walk *walk, int64_t id)
{
    ag_id_sample *missing = &walk->clues->missing_jobs;
    for (; walk->next_id < id && missing->ids.count < AG_FEW_IDS; walk->next_id++)
        ag_sample_add(missing, walk->next_id, walk->clues->arena);
    missing->count += id > walk->next_id ? id - walk->next_id : 0;
    walk->next_id = AG_MAX(walk->next_id, id + 1);
}

static void add_unfinished(ag_clues *clues, const ag_job *job)
{
    if (!clues->unfinished_jobs.count)
        clues->unfinished_since = job->submission_time;
    ag_sample_add(&clues->unfinished_jobs, job->id, clues->arena);
}

/* NULL if the log has no failure of it. */
static ag_group *group_of_query(job_walk *walk, const ag_job *job)
{
    ag_execution query;
    if (!walk->of_query.group || walk->query_id != job->sql_id) {
        bool has_failed = read_query_of(walk->clues, job, &query) && ag_execution_status(&query) == AG_SQL_FAILED;
        walk->of_query = has_failed ? blame_query(walk->clues, &query, true) : (ag_failure){0};
        walk->query_id = job->sql_id;
    }
    return is_fault(&walk->of_query) ? walk->of_query.group : NULL;
}

static void visit_job(const ag_item_record *item_record, const ag_item *item, void *context)
{
    job_walk *walk = context;
    ag_clues *clues = walk->clues;
    ag_job timed = item_record->job, *job = &timed;
    ag_time_job(clues, job);
    ag_execution query;
    add_missing(walk, item->id);
    clues->last_start = AG_MAX(clues->last_start, job->submission_time);
    if (job->status == AG_JOB_SUCCEEDED) {
        clues->last_success = AG_MAX(clues->last_success, job->completion_time);
        if (!walk->has_cancelled && clues->meta->summary.end_time != AG_NONE)
            clues->unfinished_jobs = (ag_id_sample){0}; /* more likely, their end events were dropped */
    } else if (job->status == AG_JOB_FAILED) {
        ag_failure failure = blame_job(clues, job);
        if (failure.group->kind == AG_ERROR_CANCELLED_AFTER_FAILURE)
            failure.group = ag_group_variant(clues, NULL, failure.group->kind, group_of_query(walk, job));
        ag_sample_add(&record(clues, failure)->jobs, job->id, clues->arena);
        if (failure.group->kind == AG_ERROR_SHUTDOWN) {
            walk->has_cancelled = true;
            add_unfinished(clues, job);
        }
    } else if ((job->active_stages > 0 || job->failed_stages > 0) &&
               !(read_query_of(clues, job, &query) && query.error.ptr && !query.error.len)) {
        add_unfinished(clues, job);
    }
}

static void visit_query(const ag_item_record *item_record, const ag_item *item, void *context)
{
    ag_clues *clues = context;
    const ag_execution *query = &item_record->execution;
    clues->last_start = AG_MAX(clues->last_start, query->submission_time);
    if (item->status == AG_SQL_FAILED)
        ag_sample_add(&record(clues, blame_query(clues, query, true))->executions, query->id, clues->arena);
    else if (query->error.ptr)
        clues->last_success = AG_MAX(clues->last_success, query->completion_time);
}

static void add_operation(ag_clues *clues, const ag_scan *scan, const void *stored)
{
    const ag_operation *operation = stored;
    ag_link self = {(ag_subject)ag_scan_number(scan, 0), ag_scan_number(scan, 1)};
    ag_sighting seen = ag_new_sighting(AG_WITNESS_OPERATION, operation->finish ? operation->finish : operation->close);
    seen.origin.operation_subject = self.subject;
    seen.origin.operation = self.number;
    if (operation->outcome == AG_OPERATION_OUTCOME_CANCELED) {
        record(clues, of_kind(clues, AG_ERROR_CANCELLED, seen))->operations++;
    } else if (operation->outcome == AG_OPERATION_OUTCOME_FAILED) {
        ag_targets parts = ag_link_targets(clues->app->reader, self, 0);
        ag_failure part = blame_parts(clues, parts.jobs, parts.executions, true);
        record(clues, blame_whole(clues, part, operation->detail, seen))->operations++;
    }
}

static void add_run(ag_clues *clues, const ag_scan *scan, const void *stored)
{
    const ag_stream_run *run = stored;
    if (run->status != AG_RUN_FAILED)
        return;
    ag_sighting seen = ag_new_sighting(AG_WITNESS_RUN, run->end_time);
    seen.origin.run = ag_scan_number(scan, 0);
    seen.origin.batch = run->latest_batch > run->last_batch ? run->latest_batch : AG_NONE;
    ag_targets parts =
        ag_link_targets(clues->app->reader, (ag_link){AG_SUBJECT_RUN, seen.origin.run}, seen.origin.batch);
    ag_failure part = blame_parts(clues, parts.jobs, parts.executions, true);
    record(clues, blame_whole(clues, part, run->exception, seen))->runs++;
}

static void scan_table(ag_clues *clues, ag_table table, void (*add)(ag_clues *, const ag_scan *, const void *))
{
    ag_reader *reader = clues->app->reader;
    ag_arena for_record = {0};
    ag_scan *scan = ag_scan_begin(reader, table, AG_NO_KEY, AG_ASCENDING);
    void *stored = ag_arena_take(clues->arena, ag_scan_type(scan)->size);
    reader->arena = &for_record;
    for (; ag_scan_next(scan, stored); ag_arena_reset(&for_record))
        add(clues, scan, stored);
    reader->arena = clues->arena;
    ag_scan_end(scan);
    ag_arena_free(&for_record);
}

void ag_gather_failures(ag_clues *clues)
{
    const ag_run_summary *summary = &clues->meta->summary;
    ag_items_visit(clues->app, &ag_job_items, AG_MASKED_TEXTS, visit_job, &(job_walk){clues});
    ag_items_visit(clues->app, &ag_sql_items, AG_MASKED_TEXTS, visit_query, clues);
    scan_table(clues, AG_OPERATIONS, add_operation);
    scan_table(clues, AG_RUNS, add_run);
    if (summary->ends_in_failure && !clues->failures.count && clues->meta->counts.ends_without_start) {
        ag_sighting seen = ag_new_sighting(AG_WITNESS_SUMMARY, summary->last_event_time);
        record(clues, blame_whole(clues, (ag_failure){0}, summary->cause, seen));
    }
    clues->was_interrupted |= clues->unfinished_jobs.count > 0;
    keep_latest(clues);
}
