/* Streaming runs that never pause, and whose batches or whose backlog keep growing. */
#include "base/clock.h"
#include "insight/findings/rules.h"
#include "schemas/streaming.h"
#include "store/indexes.h"

enum { EARLY, MIDDLE, LATE, THIRDS };

/* Means over a third of the sampled batches. */
typedef struct {
    double duration, backlog, input_rate, processed_rate;
    int64_t start; /* of its first batch */
} third;

typedef struct {
    third thirds[THIRDS];
    int64_t end, last_batch;
} trend;

static double number_in(ag_str text)
{
    int64_t number;
    return ag_str_to_i64(text, &number) ? (double)number : 0;
}

/* In the source's own unit: Kafka's offsets, Delta's and Auto Loader's bytes, or plain numeric offsets. */
static double backlog_of(const ag_stream_source *source)
{
    double backlog = number_in(ag_map_value(source->metrics, "maxOffsetsBehindLatest")) +
                     number_in(ag_map_value(source->metrics, "numBytesOutstanding"));
    if (!backlog && source->latest_offset && source->end_offset)
        backlog = number_in(*source->latest_offset) - number_in(*source->end_offset);
    return fmax(backlog, 0);
}

static double finite_or_zero(double rate)
{
    return isfinite(rate) ? rate : 0;
}

/* Samples the reports from `first` to before `end` evenly. */
static bool read_trend(ag_reader *reader, int64_t run, int64_t first, int64_t end, trend *out)
{
    int64_t per_third = AG_MIN(end - first, (int64_t)ag_threshold.stream_window) / THIRDS, samples = per_third * THIRDS;
    ag_arena arena = {0};
    ag_progress report;
    *out = (trend){0};
    int64_t sample = 0;
    for (; sample < samples; sample++, ag_arena_reset(&arena)) {
        int64_t number = first + sample * (end - 1 - first) / (samples - 1), time;
        if (!ag_read_into(reader, AG_RUN_PROGRESS, AG_KEY(run, number), &report, &arena) ||
            !ag_date_parse(report.core.timestamp, &time))
            break;
        third *part = &out->thirds[sample / per_third];
        part->start = sample % per_third ? part->start : time;
        part->duration += (double)report.core.batch_duration / (double)per_third;
        part->input_rate += finite_or_zero(report.input_rate) / (double)per_third;
        part->processed_rate += finite_or_zero(report.processed_rate) / (double)per_third;
        AG_EACH (source, report.core.sources)
            part->backlog += backlog_of(source) / (double)per_third;
        out->end = time + report.core.batch_duration;
        out->last_batch = report.core.batch_id;
    }
    ag_arena_free(&arena);
    return sample == samples;
}

static bool keeps_growing(double early, double middle, double late)
{
    return early < middle && middle < late && late >= ag_threshold.stream_growth * early;
}

static void link_last_batch(ag_fault *fault, ag_reader *reader, int64_t run, int64_t batch)
{
    ag_targets targets = ag_link_targets(reader, (ag_link){AG_SUBJECT_RUN, run}, batch);
    if (targets.executions.count)
        ag_link_query(fault, targets.executions.items[0]);
}

/* Spark divides a batch's rows by the time since the last trigger for one rate, and by its duration for the other. So
 * their ratio is how much of the time batches ran. */
static bool check_trend(ag_report *report, int64_t number, const ag_stream_run *run, const trend *t)
{
    const third *early = &t->thirds[EARLY], *middle = &t->thirds[MIDDLE], *late = &t->thirds[LATE];
    bool is_busy = late->processed_rate > 0 && late->input_rate >= ag_threshold.stream_busy * late->processed_rate;
    bool is_slowing = keeps_growing(early->duration, middle->duration, late->duration);
    if (!is_busy || !(is_slowing || keeps_growing(early->backlog, middle->backlog, late->backlog)))
        return false;
    ag_fault *fault = ag_report_add(report, AG_FINDING_STREAM_BEHIND, ag_stable_hash(run->query_id, 0),
                                    (ag_cost){ag_length((ag_range){middle->start, t->end}), 0});
    if (!fault)
        return true;
    const char *query = ag_quoted_name(fault, ag_str_or(run->name, run->query_id));
    const char *before = is_slowing ? ag_figure_of(fault, "early batches", early->duration, AG_UNIT_MILLIS)
                                    : ag_figure_of(fault, "early backlog", early->backlog, AG_UNIT_COUNT);
    const char *after = is_slowing ? ag_figure_of(fault, "late batches", late->duration, AG_UNIT_MILLIS)
                                   : ag_figure_of(fault, "late backlog", late->backlog, AG_UNIT_COUNT);
    const char *input = ag_figure_of(fault, "rows in a second", late->input_rate, AG_UNIT_COUNT);
    const char *processed = ag_figure_of(fault, "rows done a second", late->processed_rate, AG_UNIT_COUNT);
    AG_STATE(fault,
             "The query \"%s\" runs without a pause, taking in %s rows a second and processing %s, and its %s grew "
             "from %s to %s.",
             query, input, processed, is_slowing ? "batches" : "source's backlog", before, after);
    if (is_slowing)
        AG_ADVISE(fault,
                  "Add cores and source partitions, or speed up the longest stage of batch %" PRId64 ". If its state "
                  "grows, bound it with a watermark.",
                  t->last_batch);
    else
        AG_ADVISE(fault,
                  "Raise the limit on a batch, such as maxOffsetsPerTrigger, and add cores and source partitions.");
    ag_link_run(fault, run->run_id);
    link_last_batch(fault, report->outline->lens->reader, number, t->last_batch);
    return true;
}

void ag_find_lagging_streams(ag_report *report)
{
    ag_reader *reader = report->outline->lens->reader;
    ag_scan *scan = ag_scan_begin(reader, AG_RUNS, AG_NO_KEY, AG_ASCENDING);
    for (ag_stream_run run; ag_scan_next(scan, &run);) {
        int64_t number = ag_scan_number(scan, 0), end = run.progress_count;
        int64_t first = 1; /* the first batch warms up, and reads all that was waiting */
        int64_t recent = end - (int64_t)ag_threshold.stream_window;
        trend found;
        if ((double)(end - first) < ag_threshold.stream_batches ||
            (read_trend(reader, number, first, end, &found) && check_trend(report, number, &run, &found)))
            continue;
        if (recent > first && read_trend(reader, number, recent, end, &found))
            check_trend(report, number, &run, &found);
    }
    ag_scan_end(scan);
}
