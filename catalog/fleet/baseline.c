#include "catalog/fleet/baseline.h"

#include "base/map.h"
#include "insight/cause/diagnosis.h"

typedef struct {
    const ag_history *history;
    ag_arena *arena;
    ag_map endings; /* It maps the address of each log that was tried to its ending, or to NULL. */
    bool is_over;   /* The baseline's store is open, and has to stay so. */
} search;

static bool may_view(const ag_history *history, const ag_listed_log *log)
{
    return !history->may_view || history->may_view(history->caller, log);
}

static const ag_ending *read_ending(void *context, const ag_listed_log *log)
{
    search *s = context;
    const ag_map_entry *known = ag_map_find_id(&s->endings, (intptr_t)log);
    if (known || s->is_over || !may_view(s->history, log))
        return known ? known->value : NULL;
    ag_app_reader app = s->history->open(s->history->caller, log);
    ag_ending *ending = NULL;
    if (app.reader) {
        ending = AG_ARENA_NEW(s->arena, ag_ending, 1);
        *ending = ag_judge_ending(&app);
        ag_value_own(&ag_ending_type, ending, s->arena);
    }
    return ag_map_put_id(&s->endings, (intptr_t)log)->value = ending;
}

bool ag_find_baseline(const ag_history *history, const ag_listed_log *log, ag_compared_side *before,
                      ag_compared_side *after, ag_error *err)
{
    search s = {history, after->app.reader->arena};
    ag_outcome_context outcomes = history->outcomes;
    outcomes.read_ending = read_ending;
    outcomes.ending_context = &s;
    after->run = ag_stored_run_of(outcomes, log, after->app.reader);
    const ag_run *later = &after->run;
    ag_job_runs runs = ag_earlier_runs(outcomes.view, later->job, later->start_time);
    for (size_t i = 0; i < runs.count && !s.is_over; i++) {
        const ag_listed_log *candidate = runs.items[i]->logs[0];
        if (!may_view(history, candidate))
            continue;
        ag_standing standing = ag_standing_of(outcomes, candidate);
        if (!ag_standing_is_good(&standing))
            continue;
        before->app = history->open(history->caller, candidate);
        s.is_over = before->app.reader;
        if (s.is_over)
            before->run = ag_stored_run_of(outcomes, candidate, before->app.reader);
    }
    ag_map_free(&s.endings);
    if (!later->job.ptr)
        return ag_fail(err, AG_NOT_FOUND, "%.*s (\"%.*s\") belongs to no job: name the run to compare it with",
                       AG_FMT(later->app_id), AG_FMT(later->name));
    return s.is_over || ag_fail(err, AG_NOT_FOUND, "no run of the job \"%.*s\" succeeded before %.*s",
                                AG_FMT(later->job), AG_FMT(later->app_id));
}
