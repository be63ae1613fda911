#include "insight/findings/report.h"

enum { MAX_SITES = 1000 }; /* Further sites of one kind count as one. */

static double share_of(const ag_report *report, ag_cost cost)
{
    double duration = ag_length(report->stats->span), held = (double)report->cores.held;
    return fmax(duration > 0 ? cost.wall / duration : 0, held > 0 ? cost.core / held : 0);
}

const ag_plan *ag_report_plan(ag_report *report, int64_t sql_id)
{
    static const ag_plan none = {AG_NONE};
    if (sql_id == AG_NONE)
        return &none;
    if (report->plan.items && report->plan.sql_id == sql_id)
        return &report->plan;
    ag_reader *reader = report->stats->app->reader;
    ag_arena *saved = reader->arena;
    ag_arena_reset(reader->arena = &report->for_plan);
    report->plan = ag_explain_plan(reader, sql_id);
    ag_assign_times(&report->plan, ag_time_of_stage, report->stats, reader->arena);
    reader->arena = saved;
    return &report->plan;
}

ag_draft *ag_report_add(ag_report *report, ag_finding_kind kind, uint64_t site, ag_cost cost)
{
    ag_map *sites = &report->sites[kind];
    bool has_place = sites->count < MAX_SITES || ag_map_find_id(sites, (int64_t)site);
    ag_map_entry *entry = ag_map_put_id(sites, has_place ? (int64_t)site : 0);
    if (!entry->value) {
        ag_draft *first = entry->value = AG_ARENA_NEW(&report->arena, ag_draft, 1);
        *first = (ag_draft){{.cost.kind = kind, .title = ag_str_of(ag_finding_title(kind))},
                            &report->arena,
                            report->stats,
                            .worst = -1};
        AG_PUSH(report->drafts, first);
    }
    ag_draft *draft = entry->value;
    cost = (ag_cost){fmax(cost.wall, 0), fmax(cost.core, 0), cost.first, cost.last};
    draft->finding.cost.occurrences++;
    draft->sum = ag_cost_sum(draft->sum, cost);
    double share = share_of(report, cost);
    if (share <= draft->worst)
        return NULL;
    draft->worst = share;
    draft->stage = NULL;
    draft->finding = (ag_finding){draft->finding.cost, draft->finding.title};
    return draft;
}

ag_draft *ag_report_stage(ag_report *report, ag_finding_kind kind, const ag_stage_stats *stage, ag_cost cost)
{
    ag_draft *worst = ag_report_add(report, kind, stage->site, cost);
    ag_draft *draft = ag_map_get_id(&report->sites[kind], (int64_t)stage->site);
    if (draft && draft->finding.cost.occurrences <= AG_REPEATS_LINKED)
        draft->repeats[draft->finding.cost.occurrences - 1] = stage;
    if (worst) {
        worst->stage = stage;
        ag_link_stage(worst, stage, AG_NONE);
    }
    return worst;
}

static ag_finding_cost rounded_cost(const ag_report *report, ag_finding_kind kind, int64_t occurrences, ag_cost sum)
{
    const double largest = 0x1p62; /* The record holds 64-bit integers. */
    sum.wall = fmin(sum.wall, fmin(ag_length(report->stats->span), largest));
    sum.core = fmin(sum.core, fmin((double)report->cores.held, largest));
    return (ag_finding_cost){kind, occurrences, llround(sum.wall), llround(sum.core),
                             round(share_of(report, sum) * 1e4) / 1e4};
}

static bool is_worth_reporting(const ag_report *report, ag_finding_kind kind, ag_cost cost)
{
    double share = share_of(report, cost);
    switch (kind) {
    case AG_FINDING_OUT_OF_MEMORY: /* These matter beyond the time that they take. */
    case AG_FINDING_HUNG_TASK:
    case AG_FINDING_LOST_EXECUTORS:
    case AG_FINDING_UNUSED_MEMORY:
    case AG_FINDING_UNUSED_OFF_HEAP:
    case AG_FINDING_UNUSED_CACHE:
    case AG_FINDING_CORE_WAIT:
    case AG_FINDING_STREAM_BEHIND:
        return true;
    case AG_FINDING_GC_PRESSURE: /* Every new JVM has some of these, on each of its cores. */
    case AG_FINDING_TOO_MANY_PARTITIONS:
        if (share * ag_length(report->stats->span) < ag_threshold.min_overhead)
            return false;
        break;
    default:
        break;
    }
    return fmax(cost.wall, cost.core) >= ag_threshold.min_cost && share >= ag_threshold.min_share;
}

static ag_finding_cost sum_kind(const ag_report *report, ag_finding_kind kind, ag_cost *sum)
{
    int64_t occurrences = 0;
    AG_EACH (draft, report->drafts)
        if ((*draft)->finding.cost.kind == kind) {
            *sum = (ag_cost){sum->wall + (*draft)->sum.wall, sum->core + (*draft)->sum.core};
            occurrences += (*draft)->finding.cost.occurrences;
        }
    return rounded_cost(report, kind, occurrences, *sum);
}

ag_finding_cost ag_report_total(const ag_report *report, ag_finding_kind kind)
{
    ag_cost sum = {0};
    ag_finding_cost total = sum_kind(report, kind, &sum);
    return is_worth_reporting(report, kind, sum) ? total : (ag_finding_cost){kind};
}

static int compare_costs(const void *left, const void *right)
{
    const ag_finding_cost *a = left, *b = right;
    if (a->share != b->share)
        return AG_COMPARE(b->share, a->share);
    return a->core_time != b->core_time ? AG_COMPARE(b->core_time, a->core_time) : AG_COMPARE(a->kind, b->kind);
}

static int compare_drafts(const void *left, const void *right)
{
    const ag_finding *a = &(*(ag_draft *const *)left)->finding, *b = &(*(ag_draft *const *)right)->finding;
    int order = compare_costs(&a->cost, &b->cost);
    return order ? order : ag_str_compare(a->statement, b->statement);
}

static void sort_drafts(ag_report *report)
{
    AG_EACH (draft, report->drafts) {
        ag_finding_cost *cost = &(*draft)->finding.cost;
        ag_charge saving = cost->saving;
        *cost = rounded_cost(report, cost->kind, cost->occurrences, (*draft)->sum);
        cost->saving = saving;
    }
    AG_SORT(report->drafts, compare_drafts);
}

/* The sites that are not listed apart become one finding, since a cost may be spread thinly over many. */
static void merge_minor_drafts(ag_report *report)
{
    ag_draft *rest[AG_FINDING_KINDS] = {0};
    int listed[AG_FINDING_KINDS] = {0};
    size_t kept = 0;
    AG_EACH (place, report->drafts) {
        ag_draft *draft = *place;
        ag_finding_kind kind = draft->finding.cost.kind;
        if (is_worth_reporting(report, kind, draft->sum) && listed[kind]++ < ag_threshold.findings_per_kind) {
            report->drafts.items[kept++] = draft;
        } else if (!rest[kind]) {
            rest[kind] = draft;
        } else {
            rest[kind]->sum = ag_cost_sum(rest[kind]->sum, draft->sum);
            rest[kind]->finding.cost.occurrences += draft->finding.cost.occurrences;
        }
    }
    for (ag_finding_kind kind = 0; kind < (ag_finding_kind)AG_FINDING_KINDS; kind++)
        if (rest[kind] && is_worth_reporting(report, kind, rest[kind]->sum))
            report->drafts.items[kept++] = rest[kind];
    report->drafts.count = kept;
}

void ag_report_select(ag_report *report)
{
    sort_drafts(report);
    merge_minor_drafts(report);
    sort_drafts(report);
}

ag_finding_cost_list ag_report_rank(ag_report *report)
{
    sort_drafts(report);
    ag_finding_cost_list totals = {0};
    for (ag_finding_kind kind = 0; kind < (ag_finding_kind)AG_FINDING_KINDS; kind++) {
        ag_finding_cost total = sum_kind(report, kind, &(ag_cost){0});
        AG_EACH (draft, report->drafts)
            if ((*draft)->finding.cost.kind == kind)
                ag_charge_add(&total.saving, &(*draft)->finding.cost.saving, 1, &report->arena);
        if (total.occurrences)
            AG_APPEND(&report->arena, totals, total);
    }
    AG_SORT(totals, compare_costs);
    return totals;
}

void ag_report_free(ag_report *report)
{
    for (size_t kind = 0; kind < AG_FINDING_KINDS; kind++)
        ag_map_free(&report->sites[kind]);
    ag_map_free(&report->skewed);
    ag_map_free(&report->hung);
    free(report->drafts.items);
    ag_arena_free(&report->for_plan);
    ag_arena_free(&report->arena);
}

ag_cost ag_cost_of_work(const ag_run_stats *stats, const ag_stage_stats *stage, double task_time)
{
    /* Finished tasks explain neither the wait for cores before them, nor the wait for an unfinished task after them. */
    double part = stage->task_time ? fmin(task_time / (double)stage->task_time, 1) : 0;
    int64_t end = AG_MIN(stage->span.from + stage->path_time, stage->running ? stage->last_task_time : INT64_MAX);
    double wall = part * fmax(ag_length((ag_range){stage->first_launch, end}), 0);
    if (task_time <= 0)
        return (ag_cost){0};
    return ag_mended_by(stats, fmin(wall, task_time), task_time * stats->task_cores,
                        (ag_mend){AG_LESS_WORK, stage, task_time});
}

ag_cost ag_cost_of_delay(const ag_run_stats *stats, const ag_stage_stats *stage, double delay, ag_mend_kind mend)
{
    double off_path = ag_length(stage->span) - (double)stage->path_time;
    double wall = fmin(fmax(delay - off_path, 0), (double)stage->path_time);
    int64_t end = stage->span.from + stage->path_time;
    ag_range late = {end - llround(wall), end};
    double used_by_others = ag_curve_area(&stats->busy, late) - ag_mean_cores_used(stats, stage) * ag_length(late);
    return ag_mended_by(stats, wall, fmax(ag_curve_area(&stats->held, late) - fmax(used_by_others, 0), 0),
                        (ag_mend){mend, stage});
}

ag_cost ag_cost_of_driver_time(const ag_run_stats *stats, ag_range span, double time)
{
    return ag_mended_by(stats, time, time * ag_curve_mean(&stats->held, span),
                        (ag_mend){AG_LESS_DRIVER, NULL, time, span});
}

static int compare_candidates(const void *left, const void *right)
{
    const ag_candidate *a = left, *b = right;
    return a->duration != b->duration ? AG_COMPARE(b->duration, a->duration) : AG_COMPARE(a->item, b->item);
}

void ag_keep_longest(ag_candidates *candidates)
{
    AG_SORT(*candidates, compare_candidates);
    candidates->count = AG_MIN(candidates->count, (size_t)ag_threshold.max_inspected);
}
