#include "catalog/fleet/baseline.h"

#include "catalog/listing/job.h"
#include "catalog/listing/outcome.h"

static bool may_be_baseline(ag_outcome_context outcomes, const ag_listed_log *log, const ag_run *later)
{
    return log->head.start_time < later->start_time && log->summary.end_time != AG_NONE &&
           ag_str_eq(log->head.name, later->name) && ag_standing_of(outcomes, log).outcome != AG_OUTCOME_FAILED;
}

static int compare_starts(const void *left, const void *right)
{
    const ag_listed_log *a = *(const ag_listed_log *const *)left, *b = *(const ag_listed_log *const *)right;
    int order = AG_COMPARE(b->head.start_time, a->head.start_time);
    return order ? order : ag_compare_log_ages(right, left);
}

bool ag_find_baseline(ag_outcome_context outcomes, const ag_view *view, const ag_run *later, ag_candidate_opener *open,
                      void *context, ag_error *err)
{
    AG_VEC(const ag_listed_log *) candidates = {0};
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++)
            if (may_be_baseline(outcomes, (*app)->logs[i], later))
                AG_PUSH(candidates, (*app)->logs[i]);
    AG_SORT(candidates, compare_starts);
    AG_EACH (log, candidates) {
        const ag_run *run = open(context, *log);
        if (!run || ag_standing_is_good(&run->standing)) {
            free(candidates.items);
            return run;
        }
    }
    free(candidates.items);
    return ag_fail(err, AG_NOT_FOUND, "no run named \"%.*s\" succeeded before %.*s", AG_FMT(later->name),
                   AG_FMT(later->app_id));
}
