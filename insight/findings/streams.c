/* Finds streaming runs whose batches or backlog keep growing, or whose batches have become slow. */
#include "base/clock.h"
#include "base/select.h"
#include "insight/core/backlog.h"
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"
#include "schemas/streaming.h"
#include "store/indexes.h"

enum { EARLY, MIDDLE, LATE, THIRDS };

typedef struct {
    int64_t id, start, duration;
    int64_t period; /* It started this long after the previous batch started. */
    int64_t pause;  /* It started this long after the previous batch ended. */
    int64_t rows;
    double backlog, input_rate, processed_rate;
} batch;

typedef struct {
    batch *items;
    size_t count;
} batch_list;

typedef struct {
    double duration, pause, backlog, input_rate, processed_rate;
} means;

typedef struct {
    ag_report *report;
    int64_t number;
    const ag_stream_run *run;
    ag_arena arena;
} check;

static double finite_or_zero(double rate)
{
    return isfinite(rate) ? rate : 0;
}

static bool read_report(check *in, int64_t number, ag_progress *report, int64_t *start)
{
    return ag_read_into(in->report->stats->app->reader, AG_RUN_PROGRESS, AG_KEY(in->number, number), report,
                        &in->arena) &&
           ag_date_parse(report->core.timestamp, start);
}

/* Spark's input rate cannot tell a pause: it counts from the last poll for data, which may be 10 ms ago. */
static bool read_batch(check *in, int64_t number, batch *out)
{
    ag_progress report, previous;
    int64_t start, previous_start;
    if (!read_report(in, number - 1, &previous, &previous_start) || !read_report(in, number, &report, &start))
        return false;
    *out = (batch){
        .id = report.core.batch_id,
        .start = start,
        .duration = report.core.batch_duration,
        .period = start - previous_start,
        .pause = AG_MAX(start - previous_start - previous.core.batch_duration, 0),
        .rows = report.rows,
        .backlog = (double)ag_or(ag_backlog_of(&report), 0),
        .input_rate = finite_or_zero(report.input_rate),
        .processed_rate = finite_or_zero(report.processed_rate),
    };
    return true;
}

/* Samples evenly from the report `first` to the last. Gives an empty list if one cannot be read. */
static batch_list sample_from(check *in, int64_t first)
{
    int64_t reports = in->run->progress_count - first;
    int64_t count = AG_MIN(reports, (int64_t)ag_threshold.stream_window) / THIRDS * THIRDS;
    batch_list sample = {AG_ARENA_NEW(&in->arena, batch, (size_t)count), (size_t)count};
    for (int64_t i = 0; i < count; i++)
        if (!read_batch(in, first + i * (reports - 1) / (count - 1), &sample.items[i]))
            return (batch_list){0};
    return sample;
}

static batch_list third_of(batch_list sample, size_t which)
{
    return (batch_list){sample.items + which * (sample.count / THIRDS), sample.count / THIRDS};
}

static means means_of(batch_list batches)
{
    means mean = {0};
    double count = (double)batches.count;
    AG_EACH (one, batches) {
        mean.duration += (double)one->duration / count;
        mean.pause += (double)one->pause / count;
        mean.backlog += one->backlog / count;
        mean.input_rate += one->input_rate / count;
        mean.processed_rate += one->processed_rate / count;
    }
    return mean;
}

static bool is_busy(const means *mean)
{
    return mean->processed_rate > 0 && mean->duration >= ag_threshold.stream_busy * (mean->duration + mean->pause);
}

/* Prices the time from `since` to the end of the last batch. Returns a draft that has its links, or NULL. */
static ag_draft *report_run(const check *in, int64_t since, batch_list late)
{
    const batch *last = &late.items[late.count - 1];
    ag_cost cost = {ag_length((ag_range){since, last->start + last->duration}), 0};
    ag_draft *draft = ag_report_add(in->report, AG_FINDING_STREAM_BEHIND, ag_stable_hash(in->run->query_id, 0), cost);
    if (!draft)
        return NULL;
    ag_link_run(draft, in->run->run_id);
    ag_targets targets =
        ag_link_targets(in->report->stats->app->reader, (ag_link){AG_SUBJECT_RUN, in->number}, last->id);
    if (targets.executions.count)
        ag_link_query(draft, targets.executions.items[0]);
    return draft;
}

static void describe_change(ag_draft *draft, const check *in, const means *late, ag_str change)
{
    const char *query = ag_short_name(draft, ag_str_or(in->run->name, in->run->query_id));
    const char *input = ag_add_figure(draft, "rows in a second", late->input_rate, AG_UNIT_COUNT);
    const char *processed = ag_add_figure(draft, "rows done a second", late->processed_rate, AG_UNIT_COUNT);
    AG_DESCRIBE(draft,
                "The query \"%s\" runs without a pause, taking in %s rows a second and processing %s, and its %s.",
                query, input, processed, change.ptr);
}

/* `interval` is that of a trigger which the batches no longer meet, or 0. */
static void describe_slow_batches(ag_draft *draft, const check *in, double before, batch_list late, double interval)
{
    means now = means_of(late);
    const char *from = ag_add_figure(draft, "early batches", before, AG_UNIT_MILLIS);
    const char *to = ag_add_figure(draft, "late batches", now.duration, AG_UNIT_MILLIS);
    ag_str change = ag_arena_printf(draft->arena, "batches grew from %s to %s", from, to);
    if (interval)
        change = ag_arena_printf(draft->arena, "%s, past the interval of %s at which they used to start", change.ptr,
                                 ag_add_figure(draft, "early interval", interval, AG_UNIT_MILLIS));
    describe_change(draft, in, &now, change);
    AG_ADVISE(draft,
              "Add cores and source partitions, or speed up the longest stage of batch %" PRId64 ". If its state "
              "grows, bound it with a watermark.",
              late.items[late.count - 1].id);
}

static void describe_backlog(ag_draft *draft, const check *in, const means *early, const means *late)
{
    const char *from = ag_add_figure(draft, "early backlog", early->backlog, AG_UNIT_COUNT);
    const char *to = ag_add_figure(draft, "late backlog", late->backlog, AG_UNIT_COUNT);
    describe_change(draft, in, late, ag_arena_printf(draft->arena, "source's backlog grew from %s to %s", from, to));
    AG_ADVISE(draft, "Add cores and source partitions. A higher limit on a batch, such as maxOffsetsPerTrigger, helps "
                     "only as far as it spreads each batch's overhead.");
}

static bool keeps_growing(double early, double middle, double late)
{
    return early < middle && middle < late && late >= ag_threshold.stream_growth * early;
}

static bool check_trend(const check *in, batch_list sample)
{
    means early = means_of(third_of(sample, EARLY)), middle = means_of(third_of(sample, MIDDLE)),
          late = means_of(third_of(sample, LATE));
    bool is_slowing = keeps_growing(early.duration, middle.duration, late.duration);
    if (!is_busy(&late) || !(is_slowing || keeps_growing(early.backlog, middle.backlog, late.backlog)))
        return false;
    ag_draft *draft = report_run(in, third_of(sample, MIDDLE).items[0].start, third_of(sample, LATE));
    if (draft && is_slowing)
        describe_slow_batches(draft, in, early.duration, third_of(sample, LATE), 0);
    else if (draft)
        describe_backlog(draft, in, &early, &late);
    return true;
}

/* Takes the median of one member over the batches that had rows. Gives 0 unless most had. */
static double median_of(check *in, batch_list batches, size_t offset)
{
    int64_t *values = AG_ARENA_NEW(&in->arena, int64_t, batches.count), median = 0;
    size_t count = 0;
    AG_EACH (one, batches)
        if (one->rows > 0)
            values[count++] = *(const int64_t *)((const char *)one + offset);
    if (count > batches.count / 2)
        ag_select(values, count, &(size_t){count / 2}, 1, &median);
    return (double)median;
}

/* A trigger is not logged, but shows where most batches waited, and then started at one pace. Gives 0 otherwise. */
static double trigger_interval(check *in, batch_list batches)
{
    double interval = median_of(in, batches, offsetof(batch, period));
    size_t punctual = 0;
    AG_EACH (one, batches)
        punctual += fabs((double)one->period - interval) <= ag_threshold.stream_jitter * interval &&
                    (double)(one->period - one->pause) < ag_threshold.stream_busy * interval;
    return punctual > batches.count / 2 && interval >= ag_threshold.stream_delay ? interval : 0;
}

/* Finds batches that became slow and stayed so, which check_trend does not see. */
static void check_level(check *in, batch_list whole, batch_list latest)
{
    batch_list early = third_of(whole, EARLY);
    double usual = median_of(in, early, offsetof(batch, duration)), interval = trigger_interval(in, early);
    double limit = interval ? interval : fmax(ag_threshold.stream_growth * usual, usual + ag_threshold.stream_delay);
    means now = means_of(latest);
    if (usual <= 0 || (double)latest.count < ag_threshold.stream_batches || !is_busy(&now))
        return;
    AG_EACH (one, latest)
        if ((double)one->duration < limit)
            return;
    int64_t since = latest.items[0].start;
    for (size_t i = whole.count; i && (double)whole.items[i - 1].duration >= limit; i--)
        since = AG_MIN(since, whole.items[i - 1].start);
    ag_draft *draft = report_run(in, since, latest);
    if (draft)
        describe_slow_batches(draft, in, usual, latest, interval);
}

/* A stream that pauses while data waits is held back by a limit on its batches. */
static bool check_cap(check *in, batch_list sample)
{
    batch_list last = third_of(sample, LATE);
    means early = means_of(third_of(sample, EARLY)), middle = means_of(third_of(sample, MIDDLE)), late = means_of(last);
    double rows = median_of(in, last, offsetof(batch, rows)), duration = median_of(in, last, offsetof(batch, duration));
    double period = median_of(in, last, offsetof(batch, period));
    if (!rows || duration <= 0 || duration >= ag_threshold.stream_busy * period || early.backlog >= middle.backlog ||
        middle.backlog >= late.backlog || late.backlog - early.backlog < rows)
        return false;
    ag_draft *draft = report_run(in, third_of(sample, MIDDLE).items[0].start, last);
    if (!draft)
        return true;
    const char *to = ag_add_figure(draft, "last backlog", last.items[last.count - 1].backlog, AG_UNIT_COUNT);
    const char *each = ag_add_count(draft, "rows in a batch", rows, "row"),
               *time = ag_add_figure(draft, "late batches", duration, AG_UNIT_MILLIS);
    const char *interval = ag_add_figure(draft, "interval", period, AG_UNIT_MILLIS);
    AG_DESCRIBE(
        draft, "The backlog of the query \"%s\" grew from %s to %s, though its batches of %s take only %s of every %s.",
        ag_short_name(draft, ag_str_or(in->run->name, in->run->query_id)),
        ag_add_figure(draft, "first backlog", sample.items[0].backlog, AG_UNIT_COUNT), to, each, time, interval);
    AG_ADVISE(draft,
              "A limit such as maxOffsetsPerTrigger holds it back. Raise it to %s, which these cores can do in time. "
              "If the backlog still grows, add cores and raise it further.",
              ag_propose_code(draft, each, "%.0f rows", floor(rows * ag_threshold.stream_busy * period / duration)));
    return true;
}

static void run_check(check *in)
{
    int64_t first = 1; /* Batch 0 warms up, and reads all that was waiting. */
    int64_t first_recent = in->run->progress_count - (int64_t)ag_threshold.stream_window;
    if ((double)(in->run->progress_count - first) < ag_threshold.stream_batches)
        return;
    batch_list whole = sample_from(in, first);
    if (!whole.count || check_trend(in, whole))
        return;
    batch_list recent = first_recent > first ? sample_from(in, first_recent) : whole;
    if (recent.count && !check_trend(in, recent) && !check_cap(in, recent))
        check_level(in, whole, third_of(recent, LATE));
}

void ag_find_lagging_streams(ag_report *report)
{
    ag_scan *scan = ag_scan_begin(report->stats->app->reader, AG_RUNS, AG_NO_KEY, AG_ASCENDING);
    for (ag_stream_run run; ag_scan_next(scan, &run);) {
        check in = {report, ag_scan_number(scan, 0), &run};
        run_check(&in);
        ag_arena_free(&in.arena);
    }
    ag_scan_end(scan);
}
