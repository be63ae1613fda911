#include "catalog/examine.h"

#include "catalog/outcome.h"
#include "replay/probe.h"

enum { NANOS_PER_MILLI = 1000000 };

static bool is_same_attempt(const ag_log_head *a, const ag_log_head *b)
{
    return ag_str_eq(a->app_id, b->app_id) && ag_same_attempt_id(a->attempt_id, b->attempt_id);
}

/* What may pass, such as a lack of permission, leaves the path without a stamp: every walk then tries it again. */
static void note_problem(ag_listed_path *found, const ag_error *err, ag_arena *arena)
{
    if (!found->problem.ptr)
        found->problem = ag_arena_str(arena, ag_str_of(err->message));
    if (err->code == AG_IO)
        found->stamp = AG_NONE;
}

static bool has_grown(const ag_listed_log *log, const ag_listed_path *before)
{
    for (size_t i = 0; before && i < before->logs.count; i++)
        if (is_same_attempt(&before->logs.items[i].head, &log->head))
            return before->logs.items[i].has_grown || before->logs.items[i].size < log->size;
    return false;
}

static void probe_tail(const ag_log *log, ag_listed_log *listed, ag_listed_path *found, ag_arena *arena)
{
    ag_error err = {0};
    if (ag_probe_tail(log, arena, &listed->summary, &listed->is_whole, &err))
        return;
    ag_record_init(&ag_run_summary_type, &listed->summary);
    listed->evidence = AG_NO_EVIDENCE;
    listed->is_whole = false;
    if (err.code == AG_IO)
        found->stamp = AG_NONE;
}

static void probe_log(ag_listing *listing, const ag_log *log, ag_listed_path *found, ag_arena *arena)
{
    ag_error err = {0};
    ag_listed_log listed = {.inner = ag_str_of(log->inner),
                            .identity = (int64_t)log->identity,
                            .size = log->size,
                            .modified = log->modified / NANOS_PER_MILLI,
                            .in_progress = log->in_progress,
                            .evidence = AG_TAIL_EVIDENCE};
    if (!ag_probe_head(log, arena, &listed.head, &err)) {
        bool is_stranger = err.code == AG_NOT_FOUND && !ag_log_name_is_usual(strrchr(log->path, '/') + 1);
        bool is_starting = err.code != AG_IO && log->in_progress && listed.modified >= ag_abandoned_before(listing);
        if (is_starting) /* its first events are yet to be written; if they never are, a later walk says so */
            found->stamp = AG_NONE;
        else if (!is_stranger)
            note_problem(found, &err, arena);
        return;
    }
    probe_tail(log, &listed, found, arena);
    const ag_view *view = ag_listing_view(listing);
    listed.has_grown = has_grown(&listed, ag_listing_path(listing, found->path));
    ag_listing_release(listing, view);
    AG_APPEND(arena, found->logs, listed);
}

/* The stamp is taken first, so that a change during the probe shows at the next walk. */
static bool find_logs(const char *path, ag_listed_path *found, ag_arena *arena, ag_logs *logs, ag_error *err)
{
    ag_source_entry entry;
    ag_log_stamp stamp;
    if (!ag_source_stat(path, &entry, err))
        return false;
    found->modified = entry.modified / NANOS_PER_MILLI;
    if (!ag_log_stamp_at(path, &entry, &stamp, err))
        return false;
    found->entry_time = entry.modified;
    found->modified = stamp.modified / NANOS_PER_MILLI;
    found->stamp = (int64_t)stamp.value;
    return ag_logs_at(path, arena, logs, err);
}

void ag_examine(ag_listing *listing, const char *path, ag_arena *scratch, ag_buf *record)
{
    ag_listed_path found = {.path = ag_str_of(path), .stamp = AG_NONE};
    ag_logs logs = {0};
    ag_error err = {0};
    if (find_logs(path, &found, scratch, &logs, &err)) {
        AG_EACH (log, logs)
            probe_log(listing, log, &found, scratch);
    } else if (err.code == AG_NOT_FOUND)
        found.is_gone = true;
    else
        note_problem(&found, &err, scratch);
    ag_value_encode(&ag_listed_path_type, &found, record);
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

bool ag_listed_log_on_disk(const ag_listed_log *listed, ag_arena *arena, ag_log *log, ag_error *err)
{
    if (!ag_log_on_disk(listed->path, listed->inner, arena, log, err))
        return false;
    if ((int64_t)log->identity == listed->identity)
        return true;
    ag_log_head head;
    bool has_head = ag_probe_head(log, arena, &head, err);
    if (has_head ? is_same_attempt(&head, &listed->head) : err->code == AG_IO)
        return has_head;
    return ag_fail(err, AG_NOT_FOUND, "%s no longer holds the log of %.*s", log->path, AG_FMT(listed->head.app_id));
}
