#include "catalog/news/survey.h"

#include "catalog/fleet/cost.h"
#include "redact/masker.h"

static int compare_starts(const void *left, const void *right)
{
    const ag_surveyed_run *a = left, *b = right;
    return a->start != b->start ? AG_COMPARE(a->start, b->start) : ag_str_compare(a->app->id, b->app->id);
}

void ag_survey_begin(ag_survey *survey)
{
    const ag_news_query *query = survey->query;
    survey->details.file = ag_listing_details(query->outcomes.listing);
    AG_EACH (app, *query->view)
        if ((*app)->logs[0]->head.start_time < query->to)
            AG_PUSH(survey->runs, (ag_surveyed_run){(*app)->logs[0]->head.start_time, *app});
    AG_SORT(survey->runs, compare_starts);
    AG_EACH (run, survey->runs) {
        survey->first_in_span += run->start < query->from;
        ag_str job = run->app->logs[0]->job;
        if (!job.ptr)
            continue;
        ag_map_entry *entry = ag_map_put(&survey->jobs, job);
        if (!entry->value)
            entry->value = AG_ARENA_NEW(survey->arena, ag_job_history, 1);
        run->job = entry->value;
        run->job->first_in_span += run->start < query->from;
        AG_APPEND(survey->arena, *run->job, run);
    }
}

void ag_survey_free(ag_survey *survey)
{
    free(survey->runs.items);
    free(survey->drafts.items);
    ag_map_free(&survey->jobs);
    ag_standings_free(&survey->standings);
}

bool ag_survey_may_go_on(ag_survey *survey)
{
    const ag_news_query *query = survey->query;
    survey->is_interrupted |= query->may_go_on && !query->may_go_on(query->caller);
    return !survey->is_interrupted;
}

ag_surveyed_run *ag_judged(ag_survey *survey, ag_surveyed_run *run)
{
    if (run->is_judged)
        return run;
    ag_standing standing = ag_standing_among_many(survey->query->outcomes, run->app->logs[0], &survey->standings);
    run->is_judged = true;
    run->has_failed = standing.outcome == AG_OUTCOME_FAILED || standing.outcome == AG_OUTCOME_ABANDONED;
    run->has_succeeded = ag_outcome_is_good(standing.outcome);
    run->is_good = ag_standing_is_good(&standing);
    run->is_running = standing.outcome == AG_OUTCOME_RUNNING;
    return run;
}

/* A filter sees only what an answer would show. */
static bool passes(ag_str wanted, ag_str text, ag_arena *arena)
{
    return !wanted.ptr || ag_str_eq(wanted, ag_mask_text(NULL, text, arena));
}

bool ag_is_wanted(const ag_survey *survey, const ag_surveyed_run *run)
{
    const ag_news_query *query = survey->query;
    const ag_listed_log *log = run->app->logs[0];
    return passes(query->job, log->job, survey->arena) &&
           (!query->team.ptr || passes(query->team, ag_team_of(log), survey->arena));
}

ag_news_run ag_news_run_of(const ag_listed_log *log)
{
    return (ag_news_run){log->head.app_id, log->head.attempt_id, log->head.start_time};
}

ag_news_draft *ag_add_draft(ag_survey *survey, ag_news_kind kind, ag_surveyed_run *first, const ag_surveyed_run *latest,
                            size_t runs)
{
    const ag_listed_log *log = first->app->logs[0];
    ag_news_item item = {kind,
                         log->job,
                         ag_team_of(log),
                         .since = first->start,
                         .is_ongoing = true,
                         .runs = (int64_t)runs,
                         .jobs = 1,
                         .latest = ag_news_run_of(latest->app->logs[0])};
    AG_PUSH(survey->drafts, (ag_news_draft){item, first, log});
    return &survey->drafts.items[survey->drafts.count - 1];
}

bool ag_charge_of_run(const ag_surveyed_run *run, ag_charge *sum, ag_arena *arena)
{
    *sum = (ag_charge){0};
    for (size_t i = 0; i < run->app->attempt_count; i++) {
        const ag_charge *charge = ag_charge_of(run->app->logs[i], arena);
        if (!charge)
            return false;
        ag_charge_add(sum, charge, 1, arena);
    }
    return true;
}
