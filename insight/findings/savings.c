#include "insight/findings/savings.h"

#include "base/select.h"
#include "insight/findings/holdings.h"
#include "insight/findings/model_reader.h"

static void trim_slow_tasks(ag_model_stage *stage, ag_arena *arena)
{
    double *times = ag_alloc((stage->tasks + 1) * sizeof *times);
    int64_t *sorted = ag_alloc((stage->tasks + 1) * sizeof *sorted), median = 0;
    for (size_t i = 0; i < stage->tasks; i++)
        sorted[i] = llround(times[i] = ag_task_time(stage, i));
    if (stage->tasks)
        ag_select(sorted, stage->tasks, &(size_t){(stage->tasks - 1) / 2}, 1, &median);
    for (size_t i = 0; i < stage->tasks; i++)
        times[i] = times[i] >= ag_threshold.slow_task * (double)median ? (double)median : times[i];
    ag_set_tasks(stage, times, stage->tasks, arena);
    free(times);
    free(sorted);
}

static void lessen_work(ag_model_stage *stage, const ag_mend *mend)
{
    AG_ASSERT(mend->stage);
    double part = fmin(mend->time / fmax((double)mend->stage->task_time, 1), stage->factor);
    stage->warm_up *= stage->factor > 0 ? 1 - part / stage->factor : 0;
    stage->factor -= part;
}

typedef struct {
    int64_t end;
    double *delay;
} gap;

typedef AG_VEC(gap) gap_list;

static gap_list gaps_of(const ag_run_stats *stats, const ag_model *model, ag_workload *workload)
{
    gap_list gaps = {0};
    for (size_t i = 0; i < workload->stages.count; i++)
        if (model->traits[i].follows_gap)
            AG_PUSH(gaps, (gap){stats->stages.items[i].span.from, &workload->stages.items[i].delay});
    AG_SORT(gaps, ag_compare_i64s);
    AG_PUSH(gaps, (gap){stats->span.to, &workload->final_delay});
    return gaps;
}

static void lessen_driver_time(const gap_list *gaps, const ag_mend *mend)
{
    size_t first = 0;
    for (size_t above = gaps->count; first < above;) {
        size_t middle = first + (above - first) / 2;
        if (gaps->items[middle].end <= mend->span.from)
            first = middle + 1;
        else
            above = middle;
    }
    double left = mend->time;
    for (const gap *one = gaps->items + first; one < gaps->items + gaps->count && left > 0; one++) {
        double from = fmax((double)one->end - *one->delay, (double)mend->span.from);
        double cut = fmin(fmax((double)AG_MIN(one->end, mend->span.to) - from, 0), left);
        *one->delay -= cut;
        left = one->end < mend->span.to ? left - cut : 0;
    }
}

static void start_at_once(ag_workload *workload)
{
    static double at_once[] = {0};
    workload->allocation.start_up = 0;
    workload->allocation.initial = AG_MAX(workload->allocation.initial, 1);
    workload->allocation.min = AG_MAX(workload->allocation.min, 1);
    for (size_t i = 0; i < workload->group_count; i++)
        workload->groups[i] = (ag_executor_group){workload->groups[i].cores, {at_once, 1}};
}

void ag_apply_mends(const ag_draft *draft, const ag_model *model, ag_workload *workload, int64_t cores, ag_arena *arena)
{
    const size_t max_split = 1024; /* No task is split into more parts than this. */
    gap_list gaps = {0};
    for (const ag_mend *mend = draft->sum.first; mend; mend = mend->next) {
        ag_model_stage *stage = &workload->stages.items[mend->stage ? mend->stage - draft->stats->stages.items : 0];
        size_t slots = AG_MIN((size_t)((double)cores / stage->task_cores), max_split * stage->tasks);
        switch (mend->kind) {
        case AG_LESS_WORK:
            lessen_work(stage, mend);
            break;
        case AG_EVEN_TASKS:
            ag_share_evenly(stage, stage->tasks, arena);
            break;
        case AG_NO_SLOW_TASKS:
            trim_slow_tasks(stage, arena);
            break;
        case AG_MORE_TASKS:
            ag_share_evenly(stage, AG_MAX(slots, stage->tasks), arena);
            break;
        case AG_LESS_DRIVER:
            gaps = gaps.count ? gaps : gaps_of(draft->stats, model, workload);
            lessen_driver_time(&gaps, mend);
            break;
        case AG_NO_START_UP:
            start_at_once(workload);
            break;
        }
    }
    free(gaps.items);
}

/* No finding saves more time than it was seen to take up, whatever the model's error. */
static double time_taken_up(const ag_draft *draft)
{
    double time = 0;
    for (const ag_mend *mend = draft->sum.first; mend; mend = mend->next)
        time += mend->stage ? ag_length(mend->stage->span) : mend->time;
    return time;
}

/* Work that is gone frees its cores even where the run ends no sooner. Idle executors get what is idle after all other
 * mends. So no core time is claimed twice. */
static void simulate_in_turn(ag_report *report, const ag_model *model, ag_arena *arena)
{
    ag_workload workload = ag_copy_workload(&model->workload, arena);
    ag_simulated before = {model->duration, model->core_time, .used_time = model->replayed.used_time};
    double claimed = 0;
    AG_EACH (place, report->drafts) {
        ag_draft *draft = *place;
        if (!draft->sum.first)
            continue;
        ag_apply_mends(draft, model, &workload, model->size.cores, arena);
        ag_simulated after = ag_run_model(model, &workload, model->size);
        after.duration = fmin(after.duration, before.duration);
        double freed = fmax(before.core_time - after.core_time, before.used_time - after.used_time);
        double unclaimed = fmax(model->core_time, model->replayed.used_time) - after.used_time - claimed;
        draft->sum.wall = fmin(before.duration - after.duration, time_taken_up(draft));
        claimed += draft->sum.core = fmax(fmin(fmin(freed, unclaimed), model->core_time - claimed), 0);
        before = after;
    }
    AG_EACH (place, report->drafts)
        if (!(*place)->sum.first) {
            (*place)->sum.core = fmax(fmin((*place)->sum.core, model->core_time - before.used_time - claimed), 0);
            (*place)->sum.wall = 0;
            claimed += (*place)->sum.core;
        }
}

bool ag_simulate_savings(ag_report *report)
{
    bool has_mends = false;
    AG_EACH (draft, report->drafts)
        has_mends |= (*draft)->sum.first != NULL;
    if (!has_mends)
        return false;
    ag_arena arena = {0};
    ag_model model = ag_read_model(report->stats, (size_t)ag_threshold.max_inspected, &arena);
    if (!model.refusal)
        simulate_in_turn(report, &model, &arena);
    ag_arena_free(&arena);
    return !model.refusal;
}

static double share_of(double part, double whole)
{
    return whole > 0 ? fmin(fmax(part / whole, 0), 1) : 0;
}

void ag_count_savings(ag_report *report, const ag_holdings *holdings)
{
    double memory = ag_whole_grant(ag_executor_grant(report->stats)), left = 1;
    AG_EACH (draft, report->drafts)
        left -= share_of((*draft)->sum.core, (double)report->cores.held);
    AG_EACH (place, report->drafts) {
        const ag_draft *draft = *place;
        ag_charge *saving = &(*place)->finding.cost.saving;
        /* A stream that catches up runs on all the same. */
        double wall = draft->finding.cost.kind == AG_FINDING_STREAM_BEHIND ? 0 : draft->sum.wall;
        ag_charge_add(saving, &holdings->executors, share_of(draft->sum.core, (double)report->cores.held), NULL);
        ag_charge_add(saving, &holdings->driver, share_of(wall, ag_length(report->stats->span)), NULL);
        saving->memory_hours +=
            holdings->executors.memory_hours * fmax(left, 0) * share_of(draft->freed_memory, memory);
    }
}
