#include "insight/core/items.h"

#include "base/clock.h"
#include "insight/core/attempts.h"
#include "insight/core/call_site.h"
#include "insight/core/ends.h"
#include "insight/core/executions.h"
#include "insight/core/statement.h"
#include "insight/core/task_totals.h"
#include "store/indexes.h"

/* `until` is the logged or inferred end. Without one, the work lasts as long as the application. */
static ag_span span_of(const ag_app_reader *app, int64_t start, int64_t end, int64_t until)
{
    return (ag_span){start, end, start == AG_NONE ? AG_NONE : AG_MAX(ag_or(until, ag_app_end(app)) - start, 0)};
}

/* Spark counts a resubmission as a failure, and an end without a start as one running task less. */
#define TASK_COUNTS(record)                                                                                           \
    {                                                                                                                 \
        AG_MAX((record)->active_tasks, 0), (record)->completed_tasks,                                                 \
            (record)->failed_tasks - (record)->resubmitted_tasks, (record)->killed_tasks, (record)->resubmitted_tasks \
    }

static ag_text_map non_empty_texts(const ag_app_reader *app, const ag_text_entry *texts, size_t count)
{
    ag_text_map kept = {0};
    for (size_t i = 0; i < count; i++)
        if (texts[i].value.len)
            AG_APPEND(app->reader->arena, kept, texts[i]);
    return kept;
}

static ag_initiator initiator_of(const ag_app_reader *app, const ag_origin *origin, size_t max_length)
{
    ag_initiator initiator = ag_initiator_of(app->reader, origin);
    initiator.sql_text = ag_str_cut(initiator.sql_text, max_length);
    return initiator;
}

static ag_item job_item(const ag_app_reader *app, const void *record)
{
    const ag_job *job = record;
    return (ag_item){job->id,
                     0,
                     job->status,
                     ag_str_or(job->description, job->name),
                     span_of(app, job->submission_time, job->completion_time, ag_job_end(app->reader, job)),
                     {TASK_COUNTS(job)}};
}

static ag_text_map job_texts(const ag_app_reader *app, const void *record)
{
    const ag_job *job = record;
    ag_initiator initiator = initiator_of(app, &job->origin, SIZE_MAX);
    ag_text_entry texts[] = {{AG_STR("error"), job->failure},  {AG_STR("sqlText"), initiator.sql_text},
                             {AG_STR("user"), initiator.user}, {AG_STR("description"), job->description},
                             {AG_STR("name"), job->name},      {AG_STR("jobGroup"), job->group}};
    ag_text_map kept = non_empty_texts(app, texts, AG_COUNT(texts));
    AG_EACH (tag, job->tags)
        AG_APPEND(app->reader->arena, kept, (ag_text_entry){AG_STR("jobTag"), *tag});
    return kept;
}

/* Spark's own counters of a job miss a task that ends late, and count a stage that ran again as skipped too. */
static void count_stages(const ag_app_reader *app, const ag_job *job, ag_job_summary *summary)
{
    ag_stage_list attempts = ag_job_attempts(app, job);
    int64_t done = 0;
    AG_EACH (stage, attempts) {
        bool is_first = stage == attempts.items || stage[-1].id != stage->id;
        bool is_last = stage + 1 == attempts.items + attempts.count || stage[1].id != stage->id;
        ag_task_counts tasks = TASK_COUNTS(stage), *sum = &summary->tasks;
        *sum =
            (ag_task_counts){sum->running + tasks.running, sum->succeeded + tasks.succeeded, sum->failed + tasks.failed,
                             sum->killed + tasks.killed, sum->resubmitted + tasks.resubmitted};
        summary->stages += is_first;
        summary->completed_stages += is_last && stage->status == AG_STAGE_COMPLETE;
        summary->skipped_stages += stage->status == AG_STAGE_SKIPPED;
        summary->failed_stages += stage->status == AG_STAGE_FAILED;
        summary->partitions += is_first && stage->status != AG_STAGE_SKIPPED ? stage->tasks : 0;
        done += stage->completed_indices;
    }
    summary->done_partitions =
        job->status == AG_JOB_SUCCEEDED ? summary->partitions : AG_MIN(done, summary->partitions);
}

static void summarise_job(const ag_app_reader *app, const void *record, size_t max_length, void *summary)
{
    const ag_job *job = record;
    ag_item item = job_item(app, job);
    *(ag_job_summary *)summary = (ag_job_summary){
        .id = job->id,
        .status = job->status,
        .name = ag_str_cut(job->name, max_length),
        .description = ag_str_cut(ag_plain_description(job->description, app->reader->arena), max_length),
        .group = job->group,
        .tags = job->tags,
        .span = item.span,
        .error = ag_error_line(job->failure),
        .sql_id = job->sql_id,
        .initiator = initiator_of(app, &job->origin, max_length),
    };
    count_stages(app, job, summary);
}

static ag_item stage_item(const ag_app_reader *app, const void *record)
{
    const ag_stage *stage = record;
    const ag_task_metrics *sums = &stage->sums;
    bool has_run = ag_stage_has_run(stage);
    int64_t start = has_run ? ag_or(stage->submission_time, stage->first_launch_time) : AG_NONE;
    int64_t task_time = stage->task_time; /* That leaves out the tasks that never ended. */
    if (stage->active_tasks > 0)
        task_time = ag_sum_tasks(app, AG_KEY(stage->id, stage->attempt)).work.task_time;
    return (ag_item){stage->id,
                     stage->attempt,
                     stage->status,
                     ag_str_or(stage->description, stage->name),
                     span_of(app, start, has_run ? stage->completion_time : AG_NONE, ag_stage_end(app->reader, stage)),
                     {TASK_COUNTS(stage), task_time, sums->cpu_time / AG_NANOS_PER_MILLI, sums->gc_time,
                      sums->input.bytes, sums->input.records, sums->output.bytes, sums->output.records,
                      stage->shuffle_read_bytes, sums->read.records, sums->write.bytes, sums->write.records,
                      sums->memory_spilled, sums->disk_spilled}};
}

static ag_text_map stage_texts(const ag_app_reader *app, const void *record)
{
    const ag_stage *stage = record;
    ag_text_entry texts[] = {{AG_STR("error"), stage->failure_reason},
                             {AG_STR("description"), stage->description},
                             {AG_STR("name"), stage->name},
                             {AG_STR("callSite"), stage->details}};
    return non_empty_texts(app, texts, AG_COUNT(texts));
}

static void summarise_stage(const ag_app_reader *app, const void *record, size_t max_length, void *summary)
{
    const ag_stage *stage = record;
    ag_item item = stage_item(app, stage);
    ag_stage_summary *out = summary;
    *out = (ag_stage_summary){
        .id = stage->id,
        .attempt = stage->attempt,
        .status = stage->status,
        .name = ag_str_cut(stage->name, max_length),
        .description = ag_str_cut(ag_plain_description(stage->description, app->reader->arena), max_length),
        .pool = stage->pool,
        .span = item.span,
        .partitions = stage->tasks,
        .done_partitions = stage->completed_indices,
        .work = item.work,
        .error = ag_error_line(stage->failure_reason),
        .job_ids = stage->job_ids,
    };
    ag_sort_distinct(&out->job_ids);
}

static ag_item sql_item(const ag_app_reader *app, const void *record)
{
    const ag_execution *execution = record;
    int64_t start = execution->submission_time >= 0 ? execution->submission_time : AG_NONE;
    return (ag_item){execution->id, 0, ag_execution_status(execution), execution->description,
                     span_of(app, start, execution->completion_time, execution->completion_time)};
}

static ag_text_map sql_texts(const ag_app_reader *app, const void *record)
{
    const ag_execution *execution = record;
    ag_initiator initiator = initiator_of(app, &execution->origin, SIZE_MAX);
    ag_text_entry texts[] = {{AG_STR("error"), ag_execution_error(app->reader, execution)},
                             {AG_STR("sqlText"), initiator.sql_text},
                             {AG_STR("user"), initiator.user},
                             {AG_STR("description"), execution->description},
                             {AG_STR("callSite"), execution->call_site}};
    return non_empty_texts(app, texts, AG_COUNT(texts));
}

static void summarise_sql(const ag_app_reader *app, const void *record, size_t max_length, void *summary)
{
    const ag_execution *execution = record;
    ag_item item = sql_item(app, execution);
    ag_sql_job_ids jobs = ag_execution_jobs(execution, app->reader->arena);
    *(ag_sql_summary *)summary = (ag_sql_summary){
        .id = execution->id,
        .status = item.status,
        .description = ag_str_cut(execution->description, max_length),
        .span = item.span,
        .root_id = execution->root_id,
        .child_ids = ag_link_targets(app->reader, (ag_link){AG_SUBJECT_SQL, execution->id}, 0).executions,
        .running_jobs = jobs.running,
        .succeeded_jobs = jobs.succeeded,
        .failed_jobs = jobs.failed,
        .error = ag_error_line(ag_execution_error(app->reader, execution)),
        .initiator = initiator_of(app, &execution->origin, max_length),
    };
}

const ag_item_kind ag_job_items = {AG_JOBS, AG_MATCH_JOB, &ag_job_summary_type, job_item, job_texts, summarise_job};
const ag_item_kind ag_stage_items = {AG_STAGES,  AG_MATCH_STAGE, &ag_stage_summary_type,
                                     stage_item, stage_texts,    summarise_stage};
const ag_item_kind ag_sql_items = {AG_EXECUTIONS, AG_MATCH_SQL, &ag_sql_summary_type,
                                   sql_item,      sql_texts,    summarise_sql};

static bool undo_overwrite(ag_reader *reader, const ag_item_kind *kind, ag_item_record *record)
{
    return kind != &ag_stage_items || ag_undo_overwrite(reader, &record->stage);
}

bool ag_item_read(const ag_app_reader *app, const ag_item_kind *kind, int64_t id, int64_t attempt,
                  ag_item_record *record)
{
    ag_key key = kind == &ag_stage_items ? AG_KEY(id, attempt) : AG_KEY(id);
    return ag_read(app->reader, kind->table, key, record) && undo_overwrite(app->reader, kind, record);
}

static void visit_items(const ag_app_reader *app, const ag_item_kind *kind, ag_visit_need need, ag_str required,
                        ag_item_visitor *visit, void *context)
{
    ag_reader *reader = app->reader;
    ag_arena for_visit = {0}, *saved = reader->arena;
    reader->arena = &for_visit;
    ag_scan *scan = ag_scan_begin(reader, kind->table, AG_NO_KEY, AG_ASCENDING);
    if (need == AG_NUMBERS_ONLY)
        ag_scan_unmask(scan);
    ag_scan_require(scan, required);
    for (ag_item_record record; ag_scan_next(scan, &record) && undo_overwrite(reader, kind, &record);) {
        ag_item item = kind->item_of(app, &record);
        visit(&record, &item, context);
        ag_arena_reset(&for_visit);
    }
    ag_scan_end(scan);
    reader->arena = saved;
    ag_arena_free(&for_visit);
}

void ag_items_visit(const ag_app_reader *app, const ag_item_kind *kind, ag_visit_need need, ag_item_visitor *visit,
                    void *context)
{
    visit_items(app, kind, need, AG_NO_STR, visit, context);
}

/* Such a text can match a masked text where it does not match the stored one. */
static bool may_overlap_mask(ag_str text)
{
    return memchr(text.ptr, '*', text.len) || memchr(text.ptr, ')', text.len) ||
           ag_str_contains_nocase(AG_STR("(redacted"), text);
}

static bool table_mentions(ag_reader *reader, ag_table table, ag_str text)
{
    ag_scan *scan = ag_scan_begin(reader, table, AG_NO_KEY, AG_ASCENDING);
    ag_scan_require(scan, text);
    bool is_found = ag_scan_next(scan, ag_arena_take(reader->arena, ag_scan_type(scan)->size));
    ag_scan_end(scan);
    return is_found;
}

/* Whether an item can match although its own stored bytes lack the text. */
static bool may_match_elsewhere(ag_reader *reader, const ag_item_kind *kind, ag_str text)
{
    if (!text.len || may_overlap_mask(text))
        return true;
    if (kind == &ag_stage_items)
        return table_mentions(reader, AG_OVERWRITTEN_STAGES, text);
    /* An operation's statement is decoded from its plan, and an old log has a query's error only in its job. */
    return table_mentions(reader, AG_OPERATIONS, AG_NO_STR) ||
           (kind == &ag_sql_items && table_mentions(reader, AG_EXECUTIONS, AG_NO_STR) &&
            table_mentions(reader, AG_JOBS, text));
}

void ag_items_search(const ag_app_reader *app, const ag_item_kind *kind, const ag_text_query *query,
                     ag_item_visitor *visit, void *context)
{
    ag_str longest = AG_STR("");
    for (size_t i = 0; i < query->count; i++)
        longest = query->words[i].len > longest.len ? query->words[i] : longest;
    bool must_see_all = ag_wanted_id(query, kind->match) != AG_NONE || may_match_elsewhere(app->reader, kind, longest);
    visit_items(app, kind, AG_MASKED_TEXTS, must_see_all ? AG_NO_STR : longest, visit, context);
}
