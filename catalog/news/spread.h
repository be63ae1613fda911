/* Counts the runs and jobs that an error or a host has struck. The runs must come oldest first. */
#pragma once

#include "catalog/news/survey.h"

/* Zeroed is empty. */
typedef struct {
    ag_surveyed_run *first, *latest;
    const ag_listed_log *first_attempt;
    size_t runs;
    ag_map jobs; /* A run of no job counts as a job of its own. */
    bool is_wanted;
} ag_spread;

static inline void ag_spread_add(const ag_survey *survey, ag_spread *spread, ag_surveyed_run *run,
                                 const ag_listed_log *attempt)
{
    if (!spread->first) {
        spread->first = run;
        spread->first_attempt = attempt;
    }
    spread->runs += spread->latest != run;
    spread->latest = run;
    spread->is_wanted = spread->is_wanted || ag_is_wanted(survey, run);
    ag_map_put_id(&spread->jobs, run->job ? (intptr_t)run->job : (intptr_t)run);
}

static inline ag_news_draft *ag_add_spread(ag_survey *survey, ag_news_kind kind, const ag_spread *spread)
{
    ag_news_draft *draft = ag_add_draft(survey, kind, spread->first, spread->latest, spread->runs);
    draft->first_attempt = spread->first_attempt;
    draft->item.jobs = (int64_t)spread->jobs.count;
    draft->size = (double)spread->jobs.count * (double)spread->runs;
    return draft;
}
