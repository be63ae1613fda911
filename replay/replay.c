#include "replay/replay.h"

#include <inttypes.h>
#include <pthread.h>

#include "replay/head.h"
#include "replay/pipeline.h"
#include "replay/report.h"
#include "replay/state/state.h"

enum { BYTES_FOR_A_THREAD = 128 << 10 };

struct ag_replay {
    char *directory;
    bool is_in_memory;
    int threads;
    ag_writer *writer;
    ag_state *state;
    ag_reporter reporter;
    ag_joiner joiner;
    ag_head_reader head;
    ag_arena head_arena;
    atomic_bool is_cancelled;

    char *log_path;
    uint64_t log_identity;
    AG_VEC(ag_log_file) files; /* those begun, as they were at the last advance; `path` is not kept */
    size_t first_file, file;   /* where this advance began, and where it is */
    int64_t bytes_before;      /* This is the size of the files before `file`. */
    ag_decoder *decoder;       /* It reads `file`. */
    bool ends_in_block, ends_in_line;
    bool is_being_written; /* The name of the log, or of its last file, says so. */
    bool can_retry;

    pthread_mutex_t progress_lock;
    ag_replay_report progress;
};

static void apply(void *context, const ag_event *event, int64_t line)
{
    ag_replay *replay = context;
    ag_report_event(&replay->reporter, event, replay->files.items[replay->file].name, line);
    if (!replay->head.is_done) {
        ag_settings settings =
            event->kind == AG_EVENT_ENVIRONMENT ? *(const ag_settings *)event->body : (ag_settings){0};
        ag_head_reader_take(&replay->head, event, settings.spark, settings.system);
    }
    if (event->body)
        ag_state_apply(replay->state, event);
}

ag_replay *ag_replay_start(const char *directory, int threads)
{
    ag_replay *replay = AG_NEW(ag_replay);
    replay->directory = ag_strdup(directory);
    replay->threads = AG_MAX(threads, 1);
    replay->joiner = (ag_joiner){ag_parser_new(ag_every_event), apply, replay};
    replay->head = ag_head_reader_new(&replay->head_arena);
    pthread_mutex_init(&replay->progress_lock, NULL);
    return replay;
}

ag_replay *ag_replay_start_in_memory(const char *directory)
{
    ag_replay *replay = ag_replay_start(directory, 1);
    replay->is_in_memory = true;
    return replay;
}

static void forget_files(ag_replay *replay)
{
    AG_EACH (file, replay->files)
        free((char *)file->name);
    replay->files.count = 0;
}

void ag_replay_free(ag_replay *replay)
{
    if (!replay)
        return;
    ag_state_free(replay->state);
    ag_writer_free(replay->writer);
    ag_reporter_free(&replay->reporter);
    ag_joiner_free(&replay->joiner);
    ag_arena_free(&replay->head_arena);
    ag_decoder_close(replay->decoder);
    forget_files(replay);
    free(replay->files.items);
    free(replay->log_path);
    free(replay->directory);
    free(replay);
}

void ag_replay_cancel(ag_replay *replay)
{
    atomic_store(&replay->is_cancelled, true);
}

void ag_replay_progress(ag_replay *replay, ag_replay_report *report)
{
    pthread_mutex_lock(&replay->progress_lock);
    *report = replay->progress;
    pthread_mutex_unlock(&replay->progress_lock);
}

static void publish_progress(ag_replay *replay)
{
    pthread_mutex_lock(&replay->progress_lock);
    replay->progress = replay->reporter.report;
    replay->progress.problems = (ag_problem_list){0};
    replay->progress.unknown_events = (ag_unknown_event_list){0};
    pthread_mutex_unlock(&replay->progress_lock);
}

/* Making the store waits for the disk, so it overlaps the first reading. */
static bool open_store(void *context, ag_error *err)
{
    ag_replay *replay = context;
    if (!replay->writer && (replay->writer = ag_writer_create(replay->is_in_memory ? NULL : replay->directory, err)))
        replay->state = ag_state_new(replay->writer, replay->directory);
    return replay->writer;
}

static bool take_batch(void *context, size_t file, const ag_batch *batch, int64_t offset, ag_error *err)
{
    ag_replay *replay = context;
    const ag_log_file *current = &replay->files.items[replay->first_file + file];
    if (batch->damage.ptr)
        ag_report_problem(&replay->reporter, current->name, AG_NONE, batch->damage);
    ag_joiner_take(&replay->joiner, batch);
    replay->reporter.report.bytes_read = replay->bytes_before + AG_MIN(offset, current->size);
    publish_progress(replay);
    return ag_joiner_check(&replay->joiner, current->name, offset, err) && ag_writer_ok(replay->writer, err);
}

static void report_truncation(const ag_replay *replay, ag_reporter *reporter)
{
    if (!replay->ends_in_block && !replay->ends_in_line)
        return;
    reporter->report.lines_skipped += replay->ends_in_line;
    ag_report_problem(reporter, replay->files.items[replay->file].name, replay->joiner.lines + 1,
                      replay->ends_in_block ? AG_STR("the file is cut short within a compressed block")
                                            : AG_STR("the last line is cut short, or is no event"));
}

static void report_gap(ag_replay *replay, int64_t expected)
{
    const ag_log_file *file = &replay->files.items[replay->file];
    if (file->index <= expected)
        return;
    char *cause = file->index == expected + 1
                      ? ag_format("part %" PRId64 " of the log is missing before this file", expected)
                      : ag_format("parts %" PRId64 " to %" PRId64 " of the log are missing before this file", expected,
                                  file->index - 1);
    ag_report_problem(&replay->reporter, file->name, AG_NONE, ag_str_of(cause));
    free(cause);
}

static bool end_file(void *context, size_t file, ag_read_status how, ag_error *err)
{
    ag_replay *replay = context;
    const ag_log_file *ended = &replay->files.items[replay->first_file + file];
    replay->can_retry = how == AG_READ_FAILED && err->code == AG_IO;
    if (how == AG_READ_FAILED && (err->code == AG_IO || err->code == AG_NOT_FOUND))
        return false; /* It may be readable next time, so a store without it would be wrong. */
    if (how == AG_READ_FAILED)
        ag_report_problem(&replay->reporter, ended->name, AG_NONE, ag_str_of(err->message));
    replay->ends_in_line = !ag_joiner_pause(&replay->joiner);
    replay->ends_in_block = how == AG_READ_TRUNCATED;
    replay->reporter.report.bytes_read = replay->bytes_before + ended->size;
    if (replay->file + 1 < replay->files.count) {
        report_truncation(replay, &replay->reporter);
        ag_joiner_restart(&replay->joiner);
        replay->bytes_before += ended->size;
        replay->file++;
        report_gap(replay, ended->index + 1);
    }
    publish_progress(replay);
    return ag_writer_ok(replay->writer, err);
}

/* Sets *err only if the log cannot be read. */
static bool can_follow(ag_replay *replay, const ag_log *log, ag_error *err)
{
    if (!replay->files.count)
        return true;
    if (log->parts.count < replay->files.count || (!replay->decoder && !replay->can_retry))
        return false;
    for (size_t i = 0; i < replay->files.count; i++) {
        const ag_log_file *before = &replay->files.items[i], *now = &log->parts.items[i];
        bool is_unchanged = now->size == before->size && now->modified == before->modified;
        if (now->index != before->index || now->is_compact != before->is_compact || (i < replay->file && !is_unchanged))
            return false;
    }
    /* Without a decoder, the file could not be opened, so nothing of it has been read. */
    return !replay->decoder || ag_decoder_resume(replay->decoder, &log->parts.items[replay->file], err);
}

bool ag_replay_can_retry(const ag_replay *replay)
{
    return replay->can_retry;
}

size_t ag_replay_memory(const ag_replay *replay)
{
    enum { DATABASE_AND_DECODER = 1 << 20 };
    return DATABASE_AND_DECODER + replay->joiner.partial.capacity + ag_writer_memory(replay->writer) +
           ag_state_memory(replay->state);
}

bool ag_replay_advance(ag_replay *replay, const ag_log *log, ag_error *err)
{
    ag_error failure = {0};
    bool continues = can_follow(replay, log, &failure);
    replay->can_retry = !continues && failure.code == AG_IO;
    if (!log->parts.count)
        return ag_fail(err, AG_NOT_FOUND, "%s holds no events", log->path);
    if (replay->can_retry)
        return ag_fail(err, AG_IO, "%s", failure.message);
    if (!continues)
        return ag_fail(err, AG_IO, "%s was replaced while it was being read", log->path);
    forget_files(replay);
    AG_EACH (part, log->parts)
        AG_PUSH(replay->files, (ag_log_file){NULL, ag_strdup(part->name), part->member, part->index, part->is_compact,
                                             part->size, part->modified});
    free(replay->log_path);
    replay->reporter.log_path = replay->log_path = ag_strdup(log->path);
    replay->log_identity = log->identity;
    replay->is_being_written =
        log->in_progress || ag_str_ends(ag_str_of(log->parts.items[log->parts.count - 1].name), "/eventlog");
    replay->first_file = replay->file;
    replay->reporter.report.bytes_total = log->size;
    publish_progress(replay);

    int64_t useful_threads = 1 + (log->size - replay->reporter.report.bytes_read) / BYTES_FOR_A_THREAD;
    ag_pipeline pipeline = {
        .files = log->parts.items + replay->file,
        .file_count = log->parts.count - replay->file,
        .decoder = replay->decoder,
        .threads = (int)AG_MAX(AG_MIN(useful_threads, replay->threads), 1),
        .is_cancelled = &replay->is_cancelled,
        .context = replay,
        .prepare = open_store,
        .take_batch = take_batch,
        .end_file = end_file,
    };
    bool is_read = ag_pipeline_run(&pipeline, err);
    replay->decoder = pipeline.decoder;
    return is_read;
}

/* Writes what is still live. The meta points into the reporter, which the caller frees. */
static ag_store_meta write_live_records(const ag_replay *replay, ag_reporter *reporter, bool is_being_written)
{
    /* A writer flushes wherever its buffer is full, so half an event at the end of an open log is no damage. */
    ag_str last_line = ag_buf_str(&replay->joiner.partial);
    if (!is_being_written || (replay->ends_in_line && !ag_str_starts(last_line, "{")))
        report_truncation(replay, reporter);
    ag_store_meta meta = {(int64_t)replay->log_identity, .report = reporter->report, .head = replay->head.head};
    meta.is_compacted = replay->files.count && replay->files.items[0].is_compact;
    ag_state_flush(replay->state, &meta);
    return meta;
}

ag_store *ag_replay_snapshot(ag_replay *replay, ag_error *err)
{
    ag_reporter reporter = ag_reporter_copy(&replay->reporter);
    reporter.log_path = NULL; /* Each snapshot would log the same problem again. */
    ag_writer_begin_overlay(replay->writer);
    ag_store_meta meta = write_live_records(replay, &reporter, true);
    ag_store *snapshot = ag_writer_snapshot(replay->writer, &meta, err);
    ag_reporter_free(&reporter);
    return snapshot;
}

bool ag_replay_finish(ag_replay *replay, ag_error *err)
{
    ag_store_meta meta = write_live_records(replay, &replay->reporter, replay->is_being_written);
    return ag_writer_finish(replay->writer, &meta, err);
}
