/* Runs of streaming queries. As with sessions, each event reads its run back from the store and writes it again. */
#include "schemas/streaming.h"

#include "base/clock.h"
#include "replay/state/live.h"

/* By its run id, or the latest of a query by the query's id. */
static bool find_run(ag_state *state, ag_str name, ag_numbered_run *run)
{
    run->number = ag_name_find(state, AG_SUBJECT_RUN, name, AG_NO_STR);
    return run->number != AG_NONE &&
           ag_writer_read(state->writer, AG_RUNS, AG_KEY(run->number), &run->record, state->scratch);
}

/* Any event opens a run, in case its start was lost. */
static ag_numbered_run run_for(ag_state *state, ag_str query_id, ag_str run_id, ag_str name, ag_str timestamp)
{
    ag_numbered_run run;
    if (find_run(state, run_id, &run))
        return run;
    run.number = (int64_t)state->orders[AG_SUBJECT_RUN].count;
    ag_record_init(&ag_stream_run_type, &run.record);
    run.record.query_id = query_id;
    run.record.run_id = run_id;
    run.record.name = name;
    if (!ag_date_parse(timestamp, &run.record.start_time)) /* Spark 2 logged none */
        run.record.start_time = state->summariser.summary.last_event_time;
    AG_PUSH(state->orders[AG_SUBJECT_RUN], (ag_start_entry){run.record.start_time});
    ag_name_add(state, AG_SUBJECT_RUN, run_id, AG_NO_STR, run.number);
    ag_name_add(state, AG_SUBJECT_RUN, query_id, AG_NO_STR, run.number);
    return run;
}

static void add_event(ag_state *state, ag_numbered_run *run, ag_stream_event event)
{
    ag_write(state->writer, AG_RUN_EVENTS, AG_KEY(run->number, run->record.event_count), &event);
    run->record.event_count++;
    ag_write(state->writer, AG_RUNS, AG_KEY(run->number), &run->record);
}

/* A log has a row's values and its schema apart. */
static ag_str row_as_object(const ag_observed_row *row, ag_arena *arena)
{
    ag_json json = {.compact = true};
    ag_json_begin_object(&json);
    for (size_t i = 0; i < AG_MIN(row->values.count, row->schema.columns.count); i++) {
        ag_json_key(&json, row->schema.columns.items[i].name);
        ag_json_raw(&json, row->values.items[i]);
    }
    ag_json_end_object(&json);
    ag_str text = ag_arena_str(arena, ag_buf_str(&json.out));
    ag_buf_free(&json.out);
    return text;
}

static void on_progress(ag_state *state, const ag_logged_progress *logged)
{
    ag_progress progress = {logged->core};
    ag_progress_core *core = &progress.core;
    core->batch_duration = ag_batch_duration(core);
    AG_EACH (source, core->sources) {
        progress.rows += source->rows;
        progress.input_rate += source->input_rate;
        progress.processed_rate += source->processed_rate;
    }
    AG_EACH (entry, logged->observed)
        AG_APPEND(state->scratch, progress.observed,
                  (ag_raw_entry){entry->key, row_as_object(&entry->value, state->scratch)});

    ag_numbered_run run =
        run_for(state, core->query_id, core->run_id, core->name ? *core->name : AG_NO_STR, core->timestamp);
    ag_stream_run *record = &run.record;
    int64_t number = record->progress_count++;
    record->rows += progress.rows;
    /* Before Spark 3.5 a trigger that found no data also reported progress, under the next batch's id. */
    bool has_run = ag_phase_duration(core, "addBatch") != AG_NONE || progress.rows;
    if (has_run && core->batch_id > record->last_batch) {
        record->batches++;
        record->first_batch = ag_or(record->first_batch, core->batch_id);
        record->last_batch = core->batch_id;
        ag_link_write(state->writer, (ag_link){AG_SUBJECT_RUN, run.number}, core->batch_id,
                      (ag_link){AG_SUBJECT_PROGRESS, number});
    }
    ag_write(state->writer, AG_RUN_PROGRESS, AG_KEY(run.number, number), &progress);
    add_event(state, &run, (ag_stream_event){AG_STREAM_QUERY_PROGRESS_EVENT, .progress_number = number});
}

void ag_on_stream_event(ag_state *state, const ag_event *event)
{
    if (event->kind == AG_EVENT_STREAM_PROGRESS) {
        on_progress(state, &((const ag_stream_progress *)event->body)->progress);
        return;
    }
    const ag_stream_change *change = event->body;
    ag_numbered_run run = run_for(state, change->query_id, change->run_id, change->name, change->timestamp);
    ag_stream_run *record = &run.record;
    ag_stream_event stored = {.timestamp = change->timestamp};
    if (event->kind == AG_EVENT_STREAM_STARTED) {
        stored.kind = AG_STREAM_QUERY_STARTED_EVENT;
        record->tags = change->tags;
    } else if (event->kind == AG_EVENT_STREAM_IDLE) {
        stored.kind = AG_STREAM_QUERY_IDLE_EVENT;
        record->idle_count++;
    } else {
        stored.kind = AG_STREAM_QUERY_TERMINATED_EVENT;
        record->is_terminated = true;
        record->status = change->exception.ptr ? AG_RUN_FAILED : AG_RUN_STOPPED;
        record->end_time = state->summariser.summary.last_event_time; /* The event has no time of its own. */
        record->exception = change->exception;
        record->error_class = change->error_class;
    }
    add_event(state, &run, stored);
}

void ag_find_batch(ag_state *state, ag_str run_id, ag_str query_id, ag_str batch_id, ag_origin *origin)
{
    ag_numbered_run run;
    int64_t batch;
    /* A job's group is its run's id, unless user code in the batch has set another. */
    if (!ag_str_to_i64(batch_id, &batch) || !(find_run(state, run_id, &run) || find_run(state, query_id, &run)))
        return;
    origin->run = run.number;
    origin->batch = batch;
    if (batch > run.record.latest_batch) {
        run.record.latest_batch = batch;
        ag_write(state->writer, AG_RUNS, AG_KEY(run.number), &run.record);
    }
}
