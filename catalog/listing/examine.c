#include "catalog/listing/examine.h"

#include "base/clock.h"
#include "catalog/listing/liveness.h"
#include "catalog/savepoint/savepoint.h"
#include "replay/head.h"
#include "replay/probe.h"
#include "source/remote.h"
#include "source/traits.h"

enum { MAX_LOOKS = 3 };

static bool is_same_attempt(const ag_log_head *a, const ag_log_head *b)
{
    return ag_str_eq(a->app_id, b->app_id) && ag_same_attempt_id(a->attempt_id, b->attempt_id);
}

typedef struct {
    ag_listing *listing;
    ag_arena *arena;
    ag_listed_path found;
    ag_error retryable; /* This is AG_IO, such as a lack of permission, or AG_CONFLICT if the log changed meanwhile. */
    bool is_in_outage;
} examination;

/* A path without a stamp is examined again by a later walk. */
static void note_if_retryable(examination *e, const ag_error *err)
{
    if (err->code != AG_IO && err->code != AG_CONFLICT)
        return;
    e->retryable = *err;
    e->found.stamp = AG_NONE;
}

static void note_problem(examination *e, const ag_error *err)
{
    if (!e->found.problem.ptr)
        e->found.problem = ag_arena_str(e->arena, ag_str_of(err->message));
    note_if_retryable(e, err);
}

/* The first scan compares with the journal, which does not tell how long ago the log grew. */
static void note_growth(examination *e, ag_listed_log *log)
{
    const ag_view *view = ag_listing_view(e->listing);
    const ag_listed_path *known = ag_listing_path(e->listing, e->found.path);
    for (size_t i = 0; known && i < known->logs.count; i++) {
        const ag_listed_log *before = &known->logs.items[i];
        if (!is_same_attempt(&before->head, &log->head))
            continue;
        log->has_grown = before->has_grown || before->size < log->size;
        log->grown_at = before->size < log->size && !view->is_partial ? ag_now() : before->grown_at;
    }
    ag_listing_release(e->listing, view);
}

static void probe_tail(examination *e, const ag_log *log, ag_listed_log *listed)
{
    ag_error err = {0};
    if (ag_probe_tail(log, e->arena, &listed->summary, &listed->is_whole, &err))
        return;
    ag_record_init(&ag_run_summary_type, &listed->summary);
    listed->evidence = AG_NO_EVIDENCE;
    listed->is_whole = false;
    note_if_retryable(e, &err);
}

static void probe_log(examination *e, const ag_log *log)
{
    ag_error err = {0};
    ag_listed_log listed = {.inner = ag_str_of(log->inner),
                            .identity = (int64_t)log->identity,
                            .size = log->size,
                            .modified = log->modified / AG_NANOS_PER_MILLI,
                            .in_progress = log->in_progress,
                            .hides_growth = log->in_progress && strcmp(log->parts.items->path, log->path) != 0 &&
                                            ag_source_hides_open_files(log->path),
                            .evidence = AG_TAIL_EVIDENCE};
    if (!ag_probe_head(log, e->arena, &listed.head, &err)) {
        bool is_unrelated = err.code == AG_NOT_FOUND && !ag_log_name_is_usual(strrchr(log->path, '/') + 1);
        bool is_starting = err.code != AG_IO && err.code != AG_CONFLICT && log->in_progress &&
                           listed.modified >= ag_abandoned_before(e->listing);
        if (is_starting) /* Its first events are yet to be written. If they never are, a later walk reports it. */
            e->found.stamp = AG_NONE;
        else if (!is_unrelated)
            note_problem(e, &err);
        return;
    }
    probe_tail(e, log, &listed);
    note_growth(e, &listed);
    AG_APPEND(e->arena, e->found.logs, listed);
}

/* The stamp is taken first, so that a change during the probe shows at the next walk. */
static bool find_logs(examination *e, const ag_source_entry *entry, ag_logs *logs, ag_error *err)
{
    ag_log_stamp stamp = {.value = (uint64_t)AG_NONE, .modified = entry->modified};
    bool is_found = ag_logs_in(e->found.path.ptr, entry, e->arena, logs, &stamp, err);
    if (!ag_savepoint_check_copy(e->found.path.ptr, true, err)) {
        is_found = false;
        stamp.value = (uint64_t)AG_NONE; /* A repair may leave its size and time as they are. */
    }
    e->found.entry_time = entry->modified;
    e->found.modified = stamp.modified / AG_NANOS_PER_MILLI;
    e->found.stamp = (int64_t)stamp.value;
    if (!is_found && err->code == AG_NOT_FOUND)
        err->code = AG_CONFLICT; /* Only another look can tell whether it has gone. */
    return is_found;
}

static void look(examination *e, const char *path, const ag_source_entry *entry)
{
    *e = (examination){e->listing, e->arena, {.path = ag_str_of(path), .stamp = AG_NONE}};
    ag_source_entry fresh;
    ag_logs logs;
    ag_error err = {0};
    if ((entry || ag_source_stat(path, &fresh, &err)) && find_logs(e, entry ? entry : &fresh, &logs, &err)) {
        AG_EACH (log, logs)
            probe_log(e, log);
    } else if (err.code == AG_NOT_FOUND)
        e->found.is_gone = true;
    else
        note_problem(e, &err);
}

static void examine(examination *e, const char *path, const ag_source_entry *entry)
{
    look(e, path, entry && entry->is_unmeasured ? NULL : entry);
    for (int looks = 1; e->retryable.code == AG_CONFLICT && looks < MAX_LOOKS; looks++)
        look(e, path, NULL);
    e->is_in_outage = e->retryable.code && ag_source_traits_of(path).has_outages;
    if (e->is_in_outage) { /* Without its tail, the log would look like a running application. */
        e->found.logs.count = 0;
        note_problem(e, &e->retryable);
    }
}

void ag_examine(ag_listing *listing, const char *path, ag_arena *scratch, ag_buf *record)
{
    examination e = {listing, scratch};
    examine(&e, path, NULL);
    ag_value_encode(&ag_listed_path_type, &e.found, record);
}

static bool has_listed_logs(ag_listing *listing, ag_str path)
{
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_path *known = ag_listing_path(listing, path);
    bool has_logs = known && known->logs.count;
    ag_listing_release(listing, view);
    return has_logs;
}

void ag_examine_change(ag_listing *listing, const char *path, const ag_source_entry *entry, ag_arena *scratch,
                       ag_buf *record)
{
    examination e = {listing, scratch};
    examine(&e, path, entry);
    if (!e.is_in_outage || !(ag_remote_is_interrupted() || has_listed_logs(listing, e.found.path)))
        ag_value_encode(&ag_listed_path_type, &e.found, record);
}

bool ag_log_on_disk(ag_str path, ag_str inner, ag_arena *arena, ag_log *log, ag_error *err)
{
    ag_logs logs;
    if (!ag_logs_at(ag_arena_str(arena, path).ptr, arena, &logs, err))
        return false;
    AG_EACH (found, logs)
        if (ag_str_is(inner, found->inner)) {
            *log = *found;
            return true;
        }
    return ag_fail(err, AG_NOT_FOUND, "%.*s no longer holds the log", AG_FMT(path));
}

static bool find_listed(const ag_listed_log *listed, ag_arena *arena, ag_log *log, ag_error *err)
{
    if (!ag_savepoint_check_copy(listed->path.ptr, false, err) ||
        !ag_log_on_disk(listed->path, listed->inner, arena, log, err))
        return false;
    if ((int64_t)log->identity == listed->identity)
        return true;
    ag_log_head head;
    bool has_head = ag_probe_head(log, arena, &head, err);
    if (has_head ? ag_same_head(&head, &listed->head)
                 : err->code == AG_IO || err->code == AG_UNAVAILABLE || err->code == AG_CONFLICT)
        return has_head;
    return ag_fail(err, AG_NOT_FOUND, "%s no longer holds the log of %.*s", log->path, AG_FMT(listed->head.app_id));
}

bool ag_listed_log_on_disk(const ag_listed_log *listed, ag_arena *arena, ag_log *log, ag_error *err)
{
    for (int looks = 1; looks == 1 || (err->code == AG_CONFLICT && looks <= MAX_LOOKS); looks++)
        if (find_listed(listed, arena, log, err))
            return true;
    if (err->code == AG_CONFLICT) /* It is there, but keeps being replaced. */
        err->code = AG_UNAVAILABLE;
    ag_source_classify_error(listed->path.ptr, err);
    return false;
}

bool ag_app_logs_on_disk(const ag_listed_app *app, ag_str attempt_id, ag_arena *arena, ag_logs *logs, ag_error *err)
{
    *logs = (ag_logs){0};
    for (size_t i = 0; app && i < app->attempt_count; i++) {
        ag_log log = {0};
        if (attempt_id.ptr && !ag_same_attempt_id(attempt_id, app->logs[i]->head.attempt_id))
            continue;
        if (!ag_listed_log_on_disk(app->logs[i], arena, &log, err))
            return false;
        ag_log_head *head = AG_ARENA_NEW(arena, ag_log_head, 1);
        *head = app->logs[i]->head;
        ag_value_own(&ag_log_head_type, head, arena);
        log.head = head;
        AG_APPEND(arena, *logs, log);
    }
    return true;
}
