#include "insight/views/streams.h"

#include <math.h>

#include "base/clock.h"
#include "insight/core/backlog.h"

enum { MAX_NAMES = 64 }; /* Spark has about 40 names of durations and custom metrics. */

static void add_named(ag_f64_map *sums, ag_i64_map values, ag_arena *arena)
{
    AG_EACH (value, values) {
        size_t place = 0;
        while (place < sums->count && !ag_str_eq(sums->items[place].key, value->key))
            place++;
        if (place == MAX_NAMES)
            continue;
        if (place == sums->count)
            AG_APPEND(arena, *sums, (ag_f64_entry){ag_arena_str(arena, value->key)});
        sums->items[place].value += (double)value->value;
    }
}

/* Spark reports 1970 until there is a watermark. */
static int64_t watermark_of(const ag_progress_core *core)
{
    int64_t time;
    return ag_date_parse(ag_map_value(core->event_time, "watermark"), &time) && time ? time : AG_NONE;
}

static void add_report(ag_stream_point *point, const ag_progress *report, ag_arena *arena)
{
    const ag_progress_core *core = &report->core;
    int64_t time;
    if (ag_date_parse(core->timestamp, &time))
        point->time = time;
    point->watermark = watermark_of(core);
    point->batch_id = core->batch_id;
    point->reports++;
    point->backlog = AG_MAX(point->backlog, ag_backlog_of(report));
    point->rows += (double)report->rows;
    point->input_rate += isfinite(report->input_rate) ? report->input_rate : 0;
    point->processed_rate += isfinite(report->processed_rate) ? report->processed_rate : 0;
    point->batch_duration += (double)core->batch_duration;
    point->longest_batch = AG_MAX(point->longest_batch, core->batch_duration);
    add_named(&point->durations, core->durations, arena);
    AG_EACH (state, core->state_operators) {
        point->state_rows += (double)state->num_rows_total;
        point->updated_rows += (double)state->num_rows_updated;
        point->dropped_rows += (double)state->num_rows_dropped_by_watermark;
        point->state_bytes += (double)state->memory_used_bytes;
        add_named(&point->custom_metrics, state->custom_metrics, arena);
    }
}

static void take_means(ag_stream_point *point)
{
    double count = (double)point->reports;
    double *sums[] = {&point->rows,       &point->input_rate,   &point->processed_rate, &point->batch_duration,
                      &point->state_rows, &point->updated_rows, &point->dropped_rows,   &point->state_bytes};
    for (size_t i = 0; i < AG_COUNT(sums); i++)
        *sums[i] /= count;
    AG_EACH (entry, point->durations)
        entry->value /= count;
    AG_EACH (entry, point->custom_metrics)
        entry->value /= count;
}

ag_stream_point_list ag_stream_series(ag_reader *reader, int64_t run, int64_t reports, int64_t points)
{
    int64_t per_point = (reports + points - 1) / points;
    ag_stream_point_list series = {0};
    ag_scan *scan = ag_scan_begin(reader, AG_RUN_PROGRESS, AG_KEY(run), AG_ASCENDING);
    for (ag_progress report; ag_scan_next(scan, &report);) {
        if (!series.count || series.items[series.count - 1].reports == per_point)
            AG_APPEND(reader->arena, series, (ag_stream_point){.backlog = AG_NONE});
        add_report(&series.items[series.count - 1], &report, reader->arena);
    }
    ag_scan_end(scan);
    AG_EACH (point, series)
        take_means(point);
    return series;
}

ag_batch_page ag_list_batches(ag_reader *reader, int64_t run, int64_t min_duration, int64_t min_rows)
{
    ag_batch_page page = {0};
    ag_scan *scan = ag_scan_begin(reader, AG_RUN_PROGRESS, AG_KEY(run), AG_ASCENDING);
    ag_scan_unmask(scan);
    ag_progress report;
    while (ag_scan_next(scan, &report)) {
        const ag_progress_core *core = &report.core;
        ag_batch_row row = {core->batch_id,
                            0,
                            core->batch_duration,
                            report.rows,
                            core->sink.rows < 0 ? AG_NONE : core->sink.rows,
                            0,
                            ag_backlog_of(&report),
                            watermark_of(core)};
        if (!ag_date_parse(core->timestamp, &row.time))
            row.time = 0;
        AG_EACH (state, core->state_operators)
            row.state_rows += state->num_rows_total;
        if (row.duration >= min_duration && row.rows >= min_rows)
            AG_APPEND(reader->arena, page.items, row);
    }
    ag_scan_end(scan);
    page.total = (int64_t)page.items.count;
    if (ag_read(reader, AG_RUN_PROGRESS, AG_KEY(run, 0), &report))
        AG_EACH (source, report.core.sources)
            AG_APPEND(reader->arena, page.sources, source->description);
    return page;
}
