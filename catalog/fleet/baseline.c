#include "catalog/fleet/baseline.h"

#include "base/map.h"
#include "insight/cause/diagnosis.h"
#include "insight/findings/usage.h"

typedef struct {
    const ag_history *history;
    bool needs_summaries; /* Otherwise their endings are enough. */
    ag_map replayed;      /* It maps the address of each log that was tried to a copy that has those, or to NULL. */
    bool is_over;         /* The baseline's store is open, and has to stay so. */
} search;

static bool may_view(const ag_history *history, const ag_listed_log *log)
{
    return !history->may_view || history->may_view(history->caller, log);
}

ag_trend_run ag_trend_run_of(const ag_listed_log *log, const ag_standing *standing, const ag_usage *usage)
{
    return (ag_trend_run){.app_id = log->head.app_id,
                          .attempt_id = log->head.attempt_id,
                          .start_time = log->head.start_time,
                          .outcome = standing->outcome,
                          .is_good = ag_standing_is_good(standing),
                          .duration = ag_run_last_time(log) - log->head.start_time,
                          .core_time = usage->cores ? usage->cores->held : AG_NONE,
                          .input_bytes = usage->input_bytes,
                          .shuffle_bytes = usage->shuffle_bytes,
                          .disk_spilled = usage->disk_spilled};
}

static ag_listed_log *with_ending(const ag_listed_log *log, const ag_app_reader *app)
{
    ag_listed_log *copy = AG_ARENA_NEW(app->reader->arena, ag_listed_log, 1);
    *copy = *log;
    copy->ending = ag_judge_ending(app);
    ag_value_own(&ag_ending_type, &copy->ending, app->reader->arena);
    return copy;
}

const ag_listed_log *ag_with_summary(const ag_listed_log *log, const ag_app_reader *app)
{
    const ag_store_meta *meta = ag_store_meta_of(app->reader->store);
    if (log->usage.ptr && log->identity == meta->log_identity)
        return log;
    ag_listed_log *copy = with_ending(log, app);
    copy->summary = meta->summary;
    ag_value_own(&ag_run_summary_type, &copy->summary, app->reader->arena);
    ag_usage usage = ag_read_usage(app->reader);
    ag_buf encoded = {0};
    ag_value_encode(&ag_usage_type, &usage, &encoded);
    copy->usage = ag_arena_str(app->reader->arena, ag_buf_str(&encoded));
    ag_buf_free(&encoded);
    return copy;
}

static const ag_listed_log *replay(search *s, const ag_listed_log *log)
{
    const ag_map_entry *known = ag_map_find_id(&s->replayed, (intptr_t)log);
    if (known || s->is_over || !may_view(s->history, log))
        return known ? known->value : NULL;
    ag_app_reader app = s->history->open(s->history->caller, log);
    const ag_listed_log *copy = !app.reader          ? NULL
                                : s->needs_summaries ? ag_with_summary(log, &app)
                                                     : with_ending(log, &app);
    return ag_map_put_id(&s->replayed, (intptr_t)log)->value = (void *)copy;
}

static const ag_ending *read_ending(void *s, const ag_listed_log *log)
{
    const ag_listed_log *copy = replay(s, log);
    return copy ? &copy->ending : NULL;
}

/* Judges `after`, and returns the context in which the earlier runs are to be judged. */
static ag_outcome_context begin_search(search *s, const ag_listed_log *log, ag_compared_side *after)
{
    ag_outcome_context outcomes = s->history->outcomes;
    outcomes.read_ending = read_ending;
    outcomes.ending_context = s;
    after->run = ag_stored_run_of(outcomes, log, after->app.reader);
    return outcomes;
}

static bool is_good(const search *s, ag_outcome_context outcomes, const ag_listed_log *log)
{
    if (!may_view(s->history, log))
        return false;
    ag_standing standing = ag_standing_of(outcomes, log);
    return ag_standing_is_good(&standing);
}

ag_log_list ag_find_good_runs(const ag_history *history, const ag_listed_log *log, ag_compared_side *after,
                              size_t count)
{
    search s = {history, .needs_summaries = true};
    ag_outcome_context outcomes = begin_search(&s, log, after);
    ag_job_runs runs = ag_earlier_runs(outcomes.view, after->run.job, after->run.start_time);
    ag_log_list good = {0};
    for (size_t i = 0; i < runs.count && good.count < count; i++) {
        const ag_listed_log *candidate = runs.items[i]->logs[0];
        if (is_good(&s, outcomes, candidate) && (candidate->usage.ptr || (candidate = replay(&s, candidate))))
            AG_APPEND(after->app.reader->arena, good, candidate);
    }
    ag_map_free(&s.replayed);
    return good;
}

bool ag_find_baseline(const ag_history *history, const ag_listed_log *log, ag_compared_side *before,
                      ag_compared_side *after, ag_error *err)
{
    search s = {history};
    ag_outcome_context outcomes = begin_search(&s, log, after);
    const ag_run *later = &after->run;
    ag_job_runs runs = ag_earlier_runs(outcomes.view, later->job, later->start_time);
    for (size_t i = 0; i < runs.count && !s.is_over; i++) {
        const ag_listed_log *candidate = runs.items[i]->logs[0];
        if (!is_good(&s, outcomes, candidate))
            continue;
        before->app = history->open(history->caller, candidate);
        s.is_over = before->app.reader;
        if (s.is_over)
            before->run = ag_stored_run_of(outcomes, candidate, before->app.reader);
    }
    ag_map_free(&s.replayed);
    if (!later->job.ptr)
        return ag_fail(err, AG_NOT_FOUND, "%.*s (\"%.*s\") belongs to no job: name the run to compare it with",
                       AG_FMT(later->app_id), AG_FMT(later->name));
    return s.is_over || ag_fail(err, AG_NOT_FOUND, "no run of the job \"%.*s\" succeeded before %.*s",
                                AG_FMT(later->job), AG_FMT(later->app_id));
}
