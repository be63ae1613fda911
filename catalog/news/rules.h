/* Each rule adds drafts to the survey. docs/guides/news.md says what they look for. */
#pragma once

#include "catalog/news/survey.h"

void ag_find_failing(ag_survey *survey, const ag_job_history *job);
void ag_find_stopped(ag_survey *survey, const ag_job_history *job);
void ag_find_rises(ag_survey *survey, const ag_job_history *job); /* of time and of cost */
void ag_find_new_errors(ag_survey *survey);
void ag_find_bad_hosts(ag_survey *survey);

/* Compares the draft's first run with the last good one of its job before it. */
void ag_add_differences(ag_survey *survey, ag_news_draft *draft);
