/* What the rules of the news share: the runs, each job's history, and the items found so far. */
#pragma once

#include "base/map.h"
#include "catalog/news/input.h"
#include "insight/text/phrases.h"

enum { AG_HISTORY_RUNS = 14 }; /* A run is judged by so many before it. */

typedef struct ag_job_history ag_job_history;

/* An application. It has the outcome and times of its newest attempt. */
typedef struct {
    int64_t start;
    const ag_listed_app *app;
    ag_job_history *job; /* It may be NULL. */
    bool is_judged, has_failed, has_succeeded, is_good, is_running;
} ag_surveyed_run;

struct ag_job_history {
    ag_surveyed_run **items; /* The oldest comes first. */
    size_t count;
    size_t first_in_span;
};

typedef struct {
    ag_news_item item;
    ag_surveyed_run *first;
    const ag_listed_log *first_attempt;
    size_t failed_runs; /* Only a new error has them. These rank the items of one kind, and then `size` does. */
    double size;
} ag_news_draft;

typedef struct {
    const ag_news_query *query;
    ag_arena *arena;
    AG_VEC(ag_surveyed_run) runs; /* These started before the span's end. The oldest comes first. */
    size_t first_in_span;
    ag_map jobs; /* It maps each job to its history. */
    ag_details_reader details;
    ag_standings standings;
    AG_VEC(ag_news_draft) drafts;
    bool is_interrupted;
} ag_survey;

void ag_survey_begin(ag_survey *survey);
void ag_survey_free(ag_survey *survey);
bool ag_survey_may_go_on(ag_survey *survey);

/* Sets the flags of its outcome, and returns it. */
ag_surveyed_run *ag_judged(ag_survey *survey, ag_surveyed_run *run);

/* Whether the run passes the filters by job and team. */
bool ag_is_wanted(const ag_survey *survey, const ag_surveyed_run *run);

/* The draft lasts until the next is added. The caller gives it its text and size. */
ag_news_draft *ag_add_draft(ag_survey *survey, ag_news_kind kind, ag_surveyed_run *first, const ag_surveyed_run *latest,
                            size_t runs);

ag_news_run ag_news_run_of(const ag_listed_log *log);

/* What all its attempts held. False if that is not known of each. */
bool ag_charge_of_run(const ag_surveyed_run *run, ag_charge *sum, ag_arena *arena);
