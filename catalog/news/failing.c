/* Finds a job that began to fail: a streak of failures that its own history makes unlikely. */
#include <math.h>

#include "catalog/news/rules.h"

static const double max_chance = 0.1;

typedef struct {
    size_t first, last, count, before_span;
    size_t earlier, earlier_failures;
    bool is_ongoing;
} streak;

/* Runs without an outcome are passed over. */
static void read_history(ag_survey *survey, const ag_job_history *job, streak *found)
{
    for (size_t i = found->first; i-- > 0 && found->earlier < AG_HISTORY_RUNS;) {
        const ag_surveyed_run *run = ag_judged(survey, job->items[i]);
        found->earlier += run->has_failed || run->has_succeeded;
        found->earlier_failures += run->has_failed;
    }
}

static streak follow(ag_survey *survey, const ag_job_history *job, size_t first)
{
    streak found = {first};
    size_t place = first;
    for (; place < job->count && !ag_judged(survey, job->items[place])->has_succeeded; place++)
        if (job->items[place]->has_failed) {
            found.last = place;
            found.count++;
            found.before_span += place < job->first_in_span;
        }
    found.is_ongoing = place == job->count;
    return found;
}

static void report(ag_survey *survey, const ag_job_history *job, streak found)
{
    ag_arena *arena = survey->arena;
    ag_news_draft *draft =
        ag_add_draft(survey, AG_NEWS_FAILING, job->items[found.first], job->items[found.last], found.count);
    ag_news_item *item = &draft->item;
    item->is_ongoing = found.is_ongoing;
    item->error = ag_run_of(survey->query->outcomes, draft->first_attempt, arena).standing.cause;
    const char *good = ag_count_text(arena, (int64_t)(found.earlier - found.earlier_failures), "good run");
    if (found.earlier_failures)
        good = ag_arena_printf(arena, "%s among the last %zu", good, found.earlier).ptr;
    item->text =
        ag_arena_printf(arena, "%s failed%s, after %s.%s", ag_count_text(arena, (int64_t)found.count, "run"),
                        found.count > 1 ? " in a row" : "", good, found.is_ongoing ? "" : " The next succeeded.");
    draft->size = (double)found.count;
    ag_charge *lost = AG_ARENA_NEW(arena, ag_charge, 1), held;
    for (size_t i = found.first; i <= found.last; i++)
        if (job->items[i]->has_failed && ag_charge_of_run(job->items[i], &held, arena)) {
            ag_charge_add(lost, &held, 1, arena);
            item->extra_core_hours = &lost->core_hours;
            item->extra_cost = lost->cost;
        }
}

static bool is_unlikely(const streak *found, size_t failures)
{
    return failures && pow((double)found->earlier_failures / (double)found->earlier, (double)failures) <= max_chance;
}

/* A job gets one item: for the streak that goes on, or else for the longest. One that began before the span counts if
 * it became unlikely only within it. */
void ag_find_failing(ag_survey *survey, const ag_job_history *job)
{
    size_t first = job->first_in_span;
    while (first && first < job->count && !ag_judged(survey, job->items[first - 1])->has_succeeded)
        first--;
    streak worst = {0};
    for (size_t i = first; i < job->count; i++) {
        if (!ag_judged(survey, job->items[i])->has_failed)
            continue;
        streak found = follow(survey, job, i);
        read_history(survey, job, &found);
        if (found.earlier && (found.is_ongoing || found.count > worst.count) && is_unlikely(&found, found.count) &&
            !is_unlikely(&found, found.before_span))
            worst = found;
        i = found.last;
    }
    if (worst.count)
        report(survey, job, worst);
}
