/* Finds a job that ran on a schedule, and whose next run became overdue within the span. */
#include <math.h>

#include "base/clock.h"
#include "catalog/news/rules.h"
#include "insight/text/figures.h"

enum { MIN_GAPS = 4, DAY = 24 * 3600 * 1000 };

/* Gaps are read this far back, so that weekends and the ends of months are among them. */
static const int64_t longest_cycle = 35LL * DAY;

/* On a schedule, this share of the gaps is this close to their median. */
static const double regular_share = 0.6, regular_distance = 0.2;

/* A run is overdue after this many usual gaps, and this many of the longest. */
static const double late_by_usual = 2, late_by_longest = 1.25;

typedef AG_VEC(int64_t) gap_list;

/* A retry is no turn of the schedule, so the gap before it is left out. */
static gap_list read_gaps(ag_survey *survey, const ag_job_history *job)
{
    gap_list gaps = {0};
    int64_t last = job->items[job->count - 1]->start, later = last;
    for (size_t i = job->count - 1; i-- > 0 && (gaps.count < AG_HISTORY_RUNS || last - later < longest_cycle);) {
        bool is_retried = gaps.count < AG_HISTORY_RUNS && ag_judged(survey, job->items[i])->has_failed && i > 0 &&
                          later - job->items[i]->start < (job->items[i]->start - job->items[i - 1]->start) / 2;
        if (!is_retried)
            AG_PUSH(gaps, later - job->items[i]->start);
        later = job->items[i]->start;
    }
    return gaps;
}

static const char *period_text(double millis, ag_arena *arena)
{
    return millis < 2.0 * DAY ? ag_figure_text(arena, millis, AG_UNIT_MILLIS)
                              : ag_count_text(arena, llround(millis / DAY), "day");
}

void ag_find_stopped(ag_survey *survey, const ag_job_history *job)
{
    if (job->count <= MIN_GAPS)
        return;
    gap_list gaps = read_gaps(survey, job);
    AG_SORT(gaps, ag_compare_i64s);
    size_t middle = gaps.count / 2;
    double usual = gaps.count ? (double)gaps.items[middle] : 0, regular = 0;
    double longest = gaps.count ? (double)gaps.items[gaps.count - 1] : 0;
    AG_EACH (gap, gaps)
        regular += fabs((double)*gap - usual) <= regular_distance * usual;
    free(gaps.items);
    if (gaps.count < MIN_GAPS || usual <= 0 || regular < regular_share * (double)gaps.count)
        return;

    /* A scheduler starts no run while the last one is going on. */
    ag_surveyed_run *last = job->items[job->count - 1];
    double overdue = fmax((double)last->start + fmax(late_by_usual * usual, late_by_longest * longest),
                          (double)ag_run_last_time(last->app->logs[0]) + usual);
    double end = (double)AG_MIN(survey->query->to, ag_now());
    if (overdue < (double)survey->query->from || overdue >= end || ag_judged(survey, last)->is_running)
        return;
    ag_news_draft *draft = ag_add_draft(survey, AG_NEWS_STOPPED, last, last, 1);
    draft->item.since = last->start + (int64_t)usual;
    draft->item.text = ag_arena_printf(
        survey->arena, "It ran every %s, and then not for %s.%s", period_text(usual, survey->arena),
        period_text(end - (double)last->start, survey->arena), last->has_failed ? " Its last run failed." : "");
    draft->size = (end - (double)last->start) / usual;
}
