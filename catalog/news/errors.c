/* Finds the errors of the span that no run had before it. */
#include "catalog/news/rules.h"
#include "catalog/news/spread.h"

typedef struct {
    ag_spread spread;
    ag_str message;
    size_t failed_runs;
    bool is_old;
} new_error;

static void read_errors(ag_survey *survey, ag_surveyed_run *run, const ag_listed_log *log, ag_map *errors)
{
    bool is_in_span = run->start >= survey->query->from;
    ag_str rows = ag_details_read(&survey->details, log, AG_ERROR_ROWS);
    for (ag_error_row row; ag_rows_read(&rows, &ag_error_row_type, &row);) {
        int64_t key = (int64_t)ag_stable_hash(row.pattern, row.kind);
        new_error *error = ag_map_get_id(errors, key);
        if (!is_in_span && error)
            error->is_old = true;
        if (!is_in_span || row.role == AG_ROLE_SYMPTOM || row.role == AG_ROLE_HARMLESS)
            continue;
        if (!error) {
            error = ag_map_put_id(errors, key)->value = AG_ARENA_NEW(survey->arena, new_error, 1);
            error->message = ag_arena_str(survey->arena, row.message);
        }
        error->failed_runs += error->spread.latest != run && ag_judged(survey, run)->has_failed;
        ag_spread_add(survey, &error->spread, run, log);
    }
}

static void read_runs(ag_survey *survey, size_t first, size_t end, ag_map *errors)
{
    for (size_t i = first; i < end && ag_survey_may_go_on(survey); i++) {
        ag_surveyed_run *run = &survey->runs.items[i];
        for (size_t attempt = run->app->attempt_count; attempt-- > 0;)
            read_errors(survey, run, run->app->logs[attempt], errors);
    }
}

/* An error is over once its latest job has had a good run. */
static bool is_ongoing(ag_survey *survey, const ag_surveyed_run *latest)
{
    for (size_t i = latest->job ? latest->job->count : 0; i-- > 0 && latest->job->items[i] != latest;)
        if (ag_judged(survey, latest->job->items[i])->has_succeeded)
            return false;
    return true;
}

static void report(ag_survey *survey, const new_error *error)
{
    const ag_spread *spread = &error->spread;
    ag_news_draft *draft = ag_add_spread(survey, AG_NEWS_NEW_ERROR, spread);
    draft->failed_runs = error->failed_runs;
    ag_news_item *item = &draft->item;
    item->error = error->message;
    item->is_ongoing = is_ongoing(survey, spread->latest);
    const char *failures = !error->failed_runs ? "It failed no run"
                           : spread->runs == 1 ? "That run failed"
                           : error->failed_runs == spread->runs
                               ? "All of them failed"
                               : ag_arena_printf(survey->arena, "%zu of them failed", error->failed_runs).ptr;
    item->text = ag_arena_printf(survey->arena, "A new error struck %s of %s. %s.",
                                 ag_count_text(survey->arena, (int64_t)spread->runs, "run"),
                                 ag_count_text(survey->arena, (int64_t)spread->jobs.count, "job"), failures);
}

void ag_find_new_errors(ag_survey *survey)
{
    ag_map errors = {0};
    read_runs(survey, survey->first_in_span, survey->runs.count, &errors);
    read_runs(survey, 0, errors.count ? survey->first_in_span : 0, &errors);
    AG_MAP_EACH (entry, &errors) {
        new_error *error = entry->value;
        if (!error->is_old && error->spread.is_wanted)
            report(survey, error);
        ag_map_free(&error->spread.jobs);
    }
    ag_map_free(&errors);
}
