#include "catalog/news/news.h"

#include "catalog/fleet/cost.h"
#include "catalog/news/rules.h"
#include "insight/core/app_reader.h"

static int compare_drafts(const void *left, const void *right)
{
    const ag_news_draft *a = left, *b = right;
    int order = AG_COMPARE(b->item.is_ongoing, a->item.is_ongoing);
    order = order ? order : AG_COMPARE(a->item.kind, b->item.kind);
    order = order ? order : AG_COMPARE(b->failed_runs, a->failed_runs);
    order = order ? order : AG_COMPARE(b->size, a->size);
    order = order ? order : AG_COMPARE(b->first, a->first);
    order = order ? order : ag_str_compare(a->item.host, b->item.host);
    return order ? order : ag_str_compare(a->item.error, b->item.error);
}

static void apply_rules(ag_survey *survey)
{
    uint32_t kinds = survey->query->kinds;
    AG_MAP_EACH (entry, &survey->jobs) {
        const ag_job_history *job = entry->value;
        if (!ag_is_wanted(survey, job->items[job->count - 1]) || !ag_survey_may_go_on(survey))
            continue;
        if (ag_set_allows(kinds, AG_NEWS_FAILING))
            ag_find_failing(survey, job);
        if (ag_set_allows(kinds, AG_NEWS_STOPPED))
            ag_find_stopped(survey, job);
        if (ag_set_allows(kinds, AG_NEWS_SLOWER) || ag_set_allows(kinds, AG_NEWS_DEARER))
            ag_find_rises(survey, job);
    }
    if (ag_set_allows(kinds, AG_NEWS_BAD_HOST))
        ag_find_bad_hosts(survey);
    if (ag_set_allows(kinds, AG_NEWS_NEW_ERROR))
        ag_find_new_errors(survey);
}

bool ag_find_news(const ag_news_query *query, ag_arena *arena, ag_news *news, ag_error *err)
{
    ag_survey survey = {query, arena};
    ag_survey_begin(&survey);
    *news = (ag_news){query->from, query->to, .currency = ag_currency()};
    for (size_t i = survey.first_in_span; i < survey.runs.count; i++)
        if (ag_is_wanted(&survey, &survey.runs.items[i])) {
            news->runs++;
            news->summarised += survey.runs.items[i].app->logs[0]->details_id != 0;
        }
    apply_rules(&survey);
    AG_SORT(survey.drafts, compare_drafts);
    AG_EACH (draft, survey.drafts) {
        if (!ag_set_allows(query->kinds, draft->item.kind) || (size_t)news->total++ >= query->limit ||
            !ag_survey_may_go_on(&survey))
            continue;
        draft->item.first = ag_news_run_of(draft->first_attempt);
        ag_add_differences(&survey, draft);
        AG_APPEND(arena, news->items, draft->item);
    }
    ag_survey_free(&survey);
    return ag_listing_end_reading(query->outcomes.listing, &survey.details, err) &&
           (!survey.is_interrupted || ag_fail(err, AG_UNAVAILABLE, "The request was interrupted."));
}
