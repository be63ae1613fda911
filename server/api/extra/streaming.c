/* Runs of Structured Streaming queries. */
#include "schemas/streaming.h"

#include <inttypes.h>

#include "base/clock.h"
#include "errors/trace.h"
#include "insight/views/streams.h"
#include "server/api/extra/paging.h"
#include "server/api/records.h"

static bool find_run(ag_request *request, ag_numbered_run *run)
{
    ag_i64_list numbers = ag_name_numbers(&request->reader, AG_SUBJECT_RUN, request->segments[0]);
    AG_EACH (number, numbers) {
        run->number = *number;
        if (ag_read(&request->reader, AG_RUNS, AG_KEY(*number), &run->record) &&
            ag_str_eq(run->record.run_id, request->segments[0]))
            return true;
    }
    ag_fail(&request->err, AG_NOT_FOUND, "unknown streaming run: %.*s", AG_FMT(request->segments[0]));
    return false;
}

static ag_progress *read_progress(ag_reader *reader, int64_t run, int64_t number)
{
    ag_progress *progress = AG_ARENA_NEW(reader->arena, ag_progress, 1);
    if (ag_read(reader, AG_RUN_PROGRESS, AG_KEY(run, number), progress))
        return progress;
    ag_reader_damaged(reader, AG_RUN_PROGRESS);
    return NULL;
}

static ag_batch_detail read_batch(ag_reader *reader, int64_t run, int64_t batch)
{
    ag_targets targets = ag_link_targets(reader, (ag_link){AG_SUBJECT_RUN, run}, batch);
    return (ag_batch_detail){batch, targets.jobs, targets.executions,
                             targets.progress.count ? read_progress(reader, run, targets.progress.items[0]) : NULL};
}

static void print_run(ag_request *request, ag_subject subject, int64_t number)
{
    (void)subject;
    ag_stream_run run;
    if (!ag_read(&request->reader, AG_RUNS, AG_KEY(number), &run)) {
        ag_reader_damaged(&request->reader, AG_RUNS);
        return;
    }
    int64_t app_end = ag_store_meta_of(request->reader.store)->summary.end_time;
    if (!run.is_terminated && app_end != AG_NONE) { /* it ended with its application */
        run.status = AG_RUN_STOPPED;
        run.end_time = app_end;
    }
    bool is_live =
        app_end == AG_NONE && request->clock != ag_store_meta_of(request->reader.store)->summary.last_event_time;
    run.is_cut_off = !run.is_terminated && !is_live;
    run.duration = ag_or(run.end_time, request->clock) - run.start_time;
    run.error_class = ag_str_or(run.error_class, ag_error_class(run.exception));
    ag_batch_detail failed;
    if (run.status == AG_RUN_FAILED &&
        run.latest_batch > run.last_batch) { /* it has jobs, but never reported progress */
        failed = read_batch(&request->reader, number, run.latest_batch);
        run.failed_batch = &failed;
    }
    ag_value_print(&ag_stream_run_type, &run, &request->json);
}

static bool list_runs(ag_request *request)
{
    return ag_print_in_start_order(request, AG_SUBJECT_RUN, (ag_filter){0}, print_run);
}

static bool show_run(ag_request *request)
{
    ag_numbered_run run;
    if (!find_run(request, &run))
        return false;
    print_run(request, AG_SUBJECT_RUN, run.number);
    return true;
}

static bool show_batch(ag_request *request)
{
    ag_numbered_run run;
    if (!find_run(request, &run))
        return false;
    ag_batch_detail batch = read_batch(&request->reader, run.number, request->ids[1]);
    if (!batch.job_ids.count && !batch.sql_ids.count && !batch.progress)
        return ag_fail(&request->err, AG_NOT_FOUND, "unknown batch: %" PRId64, batch.id);
    ag_value_print(&ag_batch_detail_type, &batch, &request->json);
    return true;
}

static bool print_page(ag_request *request, ag_table table, ag_record_printer *print)
{
    ag_numbered_run run;
    if (!find_run(request, &run))
        return false;
    ag_scan *scan = ag_scan_begin(&request->reader, table, AG_KEY(run.number), AG_ASCENDING);
    ag_scan_seek(scan, AG_KEY(run.number, ag_param_number(request, "offset")));
    return ag_print_scan(request, scan, ag_param_number(request, "length"), print, &run);
}

static bool list_progress(ag_request *request)
{
    return print_page(request, AG_RUN_PROGRESS, NULL);
}

static ag_str string_or_null(ag_str text, ag_arena *arena)
{
    if (!text.ptr)
        return AG_STR("null");
    ag_json json = {0};
    ag_json_string(&json, text);
    ag_str quoted = ag_arena_str(arena, ag_buf_str(&json.out));
    ag_buf_free(&json.out);
    return quoted;
}

static void print_event(ag_request *request, void *record, void *context)
{
    const ag_numbered_run *run = context;
    ag_arena *arena = request->reader.arena;
    ag_stream_event *event = record;
    event->query_id = run->record.query_id;
    event->run_id = run->record.run_id;
    if (event->kind == AG_STREAM_QUERY_STARTED_EVENT) {
        char date[AG_DATE_SIZE];
        int without_zone = (int)(ag_date_format(date, run->record.start_time) - strlen("GMT"));
        event->timestamp = ag_str_or(event->timestamp, ag_arena_printf(arena, "%.*sZ", without_zone, date));
        event->name = string_or_null(run->record.name, arena);
        event->tags = run->record.tags.count ? run->record.tags : (ag_str_list){ag_arena_take(arena, 0), 0};
    } else if (event->kind == AG_STREAM_QUERY_PROGRESS_EVENT)
        event->progress = read_progress(&request->reader, run->number, event->progress_number);
    else if (event->kind == AG_STREAM_QUERY_TERMINATED_EVENT) {
        event->exception = string_or_null(run->record.exception, arena);
        event->error_class = string_or_null(run->record.error_class, arena);
    }
    ag_value_print(&ag_stream_event_type, event, &request->json);
}

static bool list_events(ag_request *request)
{
    return print_page(request, AG_RUN_EVENTS, print_event);
}

static bool show_series(ag_request *request)
{
    ag_numbered_run run;
    int64_t points;
    if (!ag_param_within(request, "points", 1, AG_MAX_BINS, &points) || !find_run(request, &run))
        return false;
    ag_stream_point_list series = ag_stream_series(&request->reader, run.number, run.record.progress_count, points);
    return ag_reply_with(request, &series);
}

static bool list_batches(ag_request *request)
{
    ag_numbered_run run;
    if (!find_run(request, &run))
        return false;
    ag_batch_page page = ag_list_batches(&request->reader, run.number, ag_param_number(request, "minDuration"),
                                         ag_param_number(request, "minRows"));
    return ag_take_page(request, &ag_batch_row_type, &page.items) && ag_reply_with(request, &page);
}

const ag_route ag_streaming_routes[] = {
    {"streaming-queries/{runId}/batches", AG_SCOPE_STORE, AG_VIEWERS, list_batches, &ag_batch_page_type,
     "A sorted, filtered page of a run's batches",
     AG_PARAMS(AG_BOUNDED_PAGE_PARAMS, AG_SORT_PARAMS("time", "desc"),
               {"minDuration", AG_PARAM_COUNT, NULL, "Only those that took this many milliseconds"},
               {"minRows", AG_PARAM_COUNT, NULL, "Only those with this many input rows"})},
    {"streaming-queries", AG_SCOPE_STORE, AG_VIEWERS, list_runs, &ag_stream_run_list_type,
     "A page of streaming runs, in start order; the restarts of a query share its id",
     AG_PARAMS(AG_PAGE_PARAMS("100"))},
    {"streaming-queries/{runId}", AG_SCOPE_STORE, AG_VIEWERS, show_run, &ag_stream_run_type, "One streaming run"},
    {"streaming-queries/{runId}/progress", AG_SCOPE_STORE, AG_VIEWERS, list_progress, &ag_progress_list_type,
     "A page of a run's progress reports, oldest first", AG_PARAMS(AG_PAGE_PARAMS("100"))},
    {"streaming-queries/{runId}/series", AG_SCOPE_STORE, AG_VIEWERS, show_series, &ag_stream_point_list_type,
     "A run's rates, durations, state and watermark, thinned for a chart",
     AG_PARAMS({"points", AG_PARAM_COUNT, "500", "How many at most, up to 2000"})},
    {"streaming-queries/{runId}/events", AG_SCOPE_STORE, AG_VIEWERS, list_events, &ag_stream_event_list_type,
     "A page of a run's events, each as PySpark's class of that type reads it", AG_PARAMS(AG_PAGE_PARAMS("100"))},
    {"streaming-queries/{runId}/batches/{batchId:number}", AG_SCOPE_STORE, AG_VIEWERS, show_batch,
     &ag_batch_detail_type, "One batch's jobs, SQL executions and progress"},
    {0},
};
