#include "replay/probe.h"

#include "base/thread.h"
#include "redact/records.h"
#include "redact/secrets.h"
#include "replay/head.h"
#include "replay/lines.h"
#include "replay/state/summary.h"
#include "replay/wrapping.h"

enum {
    PIECE_SIZE = 16 << 10,
    TAIL_REACH = 8 << 10,
    MAX_BEFORE_ANY_EVENT = 4 << 20, /* These two are bytes of text. */
    MAX_BEFORE_START = 256 << 20,
};

typedef struct {
    ag_arena *arena;
    bool is_done, looks_damaged;
    size_t text_size;
    int64_t events;
    ag_error problem; /* Only the first problem is kept. */

    ag_head_reader *head;
    ag_buf start; /* It holds the start of the text, for as long as no event has been seen. */
    ag_secrets secrets;

    ag_summariser summariser;
} probe;

static void note_problem(probe *p, int64_t line, ag_str cause)
{
    if (!p->problem.code && line)
        ag_fail(&p->problem, AG_CORRUPT, "line %lld: %.*s", (long long)line, AG_FMT(cause));
    else if (!p->problem.code)
        ag_fail(&p->problem, AG_CORRUPT, "%.*s", AG_FMT(cause));
}

/* Takes the decoder, and delivers its events until the probe is done. */
static bool read_file(probe *p, const ag_log_file *file, ag_decoder *decoder, ag_joiner *joiner, ag_error *err)
{
    ag_piece piece = {0};
    ag_batch batch = {0};
    ag_read_status status = decoder ? AG_READ_PIECE : AG_READ_FAILED;
    for (size_t size = PIECE_SIZE;
         decoder && !p->is_done && (status = ag_decoder_read(decoder, &piece, size, err)) == AG_READ_PIECE;) {
        ag_piece_unpack(&piece);
        ag_batch_parse(&batch, &piece, &joiner->parser);
        if (batch.damage.ptr) {
            p->looks_damaged = true;
            note_problem(p, 0, batch.damage);
        }
        ag_joiner_take(joiner, &batch);
        if (p->head && !p->events)
            ag_buf_add_str(&p->start, ag_str_head(ag_buf_str(&piece.text), AG_WRAPPING_SAMPLE - p->start.len));
        if (!p->is_done && !ag_joiner_check(joiner, file->name, ag_decoder_offset(decoder), err)) {
            status = AG_READ_FAILED;
            break;
        }
        p->text_size += piece.text.len;
        size = AG_MIN(PIECE_SIZE + p->text_size / 8, (size_t)256 << 10);
        if (p->head && p->text_size > (p->events ? MAX_BEFORE_START : MAX_BEFORE_ANY_EVENT))
            p->is_done = true;
    }
    if (!p->is_done && !ag_joiner_pause(joiner)) {
        p->looks_damaged |= ag_str_starts(ag_buf_str(&joiner->partial), "{\"Event\"");
        note_problem(p, joiner->lines + 1, AG_STR("the last line is cut short, or is no event"));
    }
    if (status == AG_READ_TRUNCATED) {
        p->looks_damaged = true;
        note_problem(p, 0, AG_STR("the file is cut short within a compressed block"));
    }
    ag_joiner_restart(joiner);
    ag_batch_free(&batch);
    ag_piece_free(&piece);
    ag_decoder_close(decoder);
    if (status == AG_READ_FAILED && err->code == AG_NOT_FOUND)
        err->code = AG_CONFLICT;
    return status != AG_READ_FAILED;
}

static const ag_type *head_events(ag_event_kind kind)
{
    if (kind == AG_EVENT_ENVIRONMENT)
        return &ag_spark_properties_type;
    return kind == AG_EVENT_LOG_START || kind == AG_EVENT_DATABRICKS_START || kind == AG_EVENT_APP_START
               ? ag_every_event(kind)
               : NULL;
}

static void take_head_event(void *context, const ag_event *event, int64_t line)
{
    probe *p = context;
    if (p->is_done)
        return;
    p->events += event->kind <= AG_EVENT_UNUSED;
    if (event->kind == AG_EVENT_BAD)
        note_problem(p, line, event->note);
    ag_spark_properties settings =
        event->kind == AG_EVENT_ENVIRONMENT ? *(const ag_spark_properties *)event->body : (ag_spark_properties){0};
    ag_learn_from_settings(&p->secrets, settings.values);
    ag_learn_from_settings(&p->secrets, settings.system);
    ag_head_reader_take(p->head, event, settings.values, settings.system);
    p->is_done = p->head->is_done;
}

static bool check_head(const ag_log_head *head, ag_error *err)
{
    if (head->app_id.len > AG_MAX_ID_BYTES || head->attempt_id.len > AG_MAX_ID_BYTES)
        return ag_fail(err, AG_CORRUPT, "its %s is longer than %d bytes, which is the limit",
                       head->app_id.len > AG_MAX_ID_BYTES ? "App ID" : "App Attempt ID", AG_MAX_ID_BYTES);
    const ag_acls *acls = &head->acls;
    size_t size = head->name.len + head->user.len + head->spark_version.len + acls->admins.len +
                  acls->admin_groups.len + acls->viewers.len + acls->viewer_groups.len;
    return size <= (size_t)AG_MAX_HEAD_KIB << 10 ||
           ag_fail(err, AG_CORRUPT, "its name, user and ACLs take more than %d KiB, which is the limit",
                   AG_MAX_HEAD_KIB);
}

static bool read_head(const ag_log *log, ag_arena *arena, ag_log_head *head, ag_error *err)
{
    ag_head_reader reader = ag_head_reader_new(arena);
    probe p = {arena, .head = &reader};
    ag_joiner joiner = {ag_parser_new(head_events), take_head_event, &p};
    bool is_read = true;
    for (size_t i = 0; is_read && !p.is_done && i < log->parts.count; i++)
        is_read = read_file(&p, &log->parts.items[i], ag_decoder_open(&log->parts.items[i], err), &joiner, err);
    ag_joiner_free(&joiner);
    *head = reader.head;
    ag_masker *masker = ag_masker_new(p.secrets.values);
    ag_mask_record(masker, &ag_log_head_type, head, arena);
    ag_masker_free(masker);
    ag_secrets_free(&p.secrets);
    const char *wrapping = p.events ? NULL : ag_describe_wrapping(ag_buf_str(&p.start), arena);
    ag_buf_free(&p.start);
    if (wrapping)
        return ag_fail(err, AG_CORRUPT, "%s", wrapping);
    if (head->app_id.len && (is_read || err->code == AG_CORRUPT)) /* After another failure, its ACLs may be unread. */
        return check_head(head, err);
    if (!is_read)
        return false;
    const char *cause = "not an event log";
    if (p.events || p.looks_damaged)
        cause = reader.events_at_start ? "its SparkListenerApplicationStart event has no App ID"
                                       : "it has no readable SparkListenerApplicationStart event";
    return ag_fail(err, p.events || p.looks_damaged ? AG_CORRUPT : AG_NOT_FOUND, "%s%s%s", cause,
                   p.problem.code ? "; " : "", p.problem.message);
}

typedef struct {
    const ag_log *log;
    ag_arena *arena;
    ag_log_head *head;
    ag_error *err;
    bool is_read;
} head_job;

static void *run_head_job(void *argument)
{
    head_job *job = argument;
    job->is_read = read_head(job->log, job->arena, job->head, job->err);
    return NULL;
}

/* A request may need a head, and its worker has a small stack. */
bool ag_probe_head(const ag_log *log, ag_arena *arena, ag_log_head *head, ag_error *err)
{
    head_job job = {log, arena, head, err};
    return ag_thread_run_deep(run_head_job, &job, err) && job.is_read;
}

static void take_tail_event(void *context, const ag_event *event, int64_t line)
{
    (void)line;
    probe *p = context;
    p->events += event->kind <= AG_EVENT_UNKNOWN;
    if (event->body)
        ag_summarise(&p->summariser, event);
}

/* The rest of the log may name secrets that the message holds, so only the name of its exception is kept. */
static ag_str cause_from_tail(ag_str line, ag_arena *arena)
{
    ag_str name = AG_STR("a failure");
    for (ag_str word; ag_str_split(&line, ' ', &word);) {
        word.len -= ag_str_ends(word, ":");
        size_t length = 0;
        while (length < word.len && (ag_is_letter(word.ptr[length]) || ag_is_one_of(word.ptr[length], ".$34")))
            length++;
        if (length == word.len && length < 256 &&
            (ag_str_ends(word, "Exception") || ag_str_ends(word, "Error") || ag_str_is(word, "ExecutorLostFailure")))
            name = word;
    }
    return ag_arena_printf(arena, "%.*s (the message shows once the log is indexed)", AG_FMT(name));
}

bool ag_probe_tail(const ag_log *log, ag_arena *arena, ag_run_summary *summary, bool *is_whole, ag_error *err)
{
    enum { WIDENING = 8, MAX_REACH = 2 << 20, MAX_REACH_FOR_ANY_EVENT = 256 << 20 };
    probe p = {arena};
    ag_joiner joiner = {ag_parser_new(ag_summary_events), take_tail_event, &p};
    bool is_read = true;
    *is_whole = false;
    ag_summariser_init(&p.summariser);
    /* Reach further back, into earlier files too, until the end of some job is in view. A closed log's end event comes
     * before the events of the jobs that its shutdown cancels. */
    size_t first = log->parts.count - 1;
    for (int64_t reach = TAIL_REACH; log->parts.count && is_read;) {
        ag_summariser_free(&p.summariser);
        ag_summariser_init(&p.summariser);
        bool is_from_start = false;
        is_read = read_file(&p, &log->parts.items[first],
                            ag_decoder_open_tail(&log->parts.items[first], reach, &is_from_start, err), &joiner, err);
        int64_t covered = is_from_start ? log->parts.items[first].size : reach;
        for (size_t i = first + 1; is_read && i < log->parts.count; covered += log->parts.items[i++].size)
            is_read = read_file(&p, &log->parts.items[i], ag_decoder_open(&log->parts.items[i], err), &joiner, err);
        *is_whole = is_from_start && !first;
        const ag_run_summary *seen = &p.summariser.summary;
        if (*is_whole || (seen->ended_jobs && (log->in_progress || seen->end_time != AG_NONE)) ||
            covered >= (p.events ? MAX_REACH : MAX_REACH_FOR_ANY_EVENT) || log->parts.count - first > WIDENING)
            break;
        first -= is_from_start;
        reach = is_from_start ? TAIL_REACH : reach * WIDENING;
    }
    *summary = p.summariser.summary;
    summary->cause = summary->cause.ptr ? cause_from_tail(summary->cause, arena) : AG_NO_STR;
    ag_summariser_free(&p.summariser);
    ag_joiner_free(&joiner);
    return is_read;
}
