#include "insight/findings/model_cluster.h"

#include "insight/findings/settings.h"
#include "schemas/environment.h"

#define ALLOCATION "spark.dynamicAllocation."

enum { MAX_PROFILES = 1000 };

static double amount_of(const ag_run_stats *stats, const char *setting, double otherwise)
{
    return ag_parse_amount(ag_map_value(stats->settings, setting), otherwise);
}

static int compare_times(const void *left, const void *right)
{
    return AG_COMPARE(*(const double *)left, *(const double *)right);
}

/* Returns the most executors of the profile that there were at once. Those that came later only replaced others. */
static size_t read_group(const ag_run_stats *stats, int64_t profile, ag_executor_group *group, ag_arena *arena)
{
    ag_curve alive = {0};
    AG_EACH (executor, stats->executors) {
        ag_range life = ag_life_of(stats, executor);
        if (executor->cores <= 0 || executor->profile != profile || life.to <= life.from)
            continue;
        group->cores = AG_MAX(group->cores, AG_MIN(executor->cores, AG_MAX_CORES));
        ag_curve_add(&alive, life, 1);
        AG_APPEND(arena, group->arrivals, ag_length((ag_range){stats->span.from, life.from}));
    }
    AG_SORT(group->arrivals, compare_times);
    group->arrivals.count = (size_t)ag_curve_finish(&alive, INFINITY);
    free(alive.items);
    return group->arrivals.count;
}

/* A task that needs a GPU keeps the cores that go with it from other tasks. */
static double task_cores_of(const ag_run_stats *stats, const ag_profile *profile, int64_t executor_cores)
{
    double cpus = amount_of(stats, "spark.task.cpus", 1), gpus = amount_of(stats, "spark.task.resource.gpu.amount", 0);
    double executor_gpus = amount_of(stats, "spark.executor.resource.gpu.amount", 0);
    AG_EACH (request, profile->task_requests) {
        cpus = ag_str_is(request->key, "cpus") ? request->value.amount : cpus;
        gpus = ag_str_is(request->key, "gpu") ? request->value.amount : gpus;
    }
    AG_EACH (request, profile->executor_requests)
        executor_gpus = ag_str_is(request->key, "gpu") ? (double)request->value.amount : executor_gpus;
    if (gpus > 0 && executor_gpus >= gpus)
        cpus = fmax(cpus, floor((double)executor_cores / floor(executor_gpus / gpus)));
    double parts = floor(fmin(cpus > 0 ? cpus : 1, (double)executor_cores) * AG_CORE_PARTS);
    return fmax(parts, 1) / AG_CORE_PARTS;
}

/* Executors with shuffle or cached data are kept, which the log shows only by none of them leaving. */
static bool releases_executors(const ag_run_stats *stats)
{
    bool has_shuffles = false;
    AG_EACH (stage, stats->stages)
        has_shuffles |= stage->shuffle_bytes > 0;
    AG_EACH (executor, stats->executors)
        if (executor->removed != AG_NONE && executor->removed < stats->span.to && !executor->was_lost)
            return true;
    return !has_shuffles || ag_setting_is(stats, "spark.shuffle.service.enabled", "true");
}

static double millis_of(const ag_run_stats *stats, const char *setting, double otherwise)
{
    return ag_parse_millis(ag_map_value(stats->settings, setting), otherwise);
}

/* Some platforms start executors that no task has asked for, without a setting that says so. */
static size_t unasked_executors(const ag_run_stats *stats, const ag_executor_group *group)
{
    size_t unasked = 0, next = 0;
    double wanted = 0;
    for (size_t i = 0; i < group->arrivals.count; i++) {
        for (; next < stats->stages.count &&
               ag_length((ag_range){stats->span.from, stats->stages.items[next].span.from}) <= group->arrivals.items[i];
             next++)
            wanted += (double)stats->stages.items[next].tasks * stats->task_cores;
        unasked = wanted <= (double)i * (double)group->cores ? i + 1 : unasked;
    }
    return unasked;
}

static ag_allocation read_allocation(const ag_run_stats *stats, ag_executor_group *group)
{
    const double usual_backlog = 1e3, usual_idle = 60e3, tick = 100;
    double min = fmin(amount_of(stats, ALLOCATION "minExecutors", 0), AG_MAX_EXECUTORS);
    double initial = fmax(
        fmax(amount_of(stats, ALLOCATION "initialExecutors", 0), amount_of(stats, "spark.executor.instances", 0)), min);
    double backlog = fmax(millis_of(stats, ALLOCATION "schedulerBacklogTimeout", usual_backlog), tick);
    ag_allocation allocation = {
        .is_dynamic = true,
        .min = (int64_t)min,
        .initial = (int64_t)fmin(fmax(initial, (double)unasked_executors(stats, group)), AG_MAX_EXECUTORS),
        .ratio = fmin(fmax(amount_of(stats, ALLOCATION "executorAllocationRatio", 1), 1e-3), 1),
        .backlog_timeout = backlog,
        .sustained_timeout = fmax(millis_of(stats, ALLOCATION "sustainedSchedulerBacklogTimeout", backlog), tick),
        .idle_timeout =
            releases_executors(stats) ? millis_of(stats, ALLOCATION "executorIdleTimeout", usual_idle) : INFINITY,
    };
    int64_t first_stage = stats->span.to;
    AG_EACH (stage, stats->stages)
        first_stage = AG_MIN(first_stage, stage->span.from);
    double asked = allocation.initial ? 0 : ag_length((ag_range){stats->span.from, first_stage}) + backlog;
    allocation.start_up = fmax(group->arrivals.items[0] - asked, 0);
    group->arrivals.count = AG_MIN(group->arrivals.count, (size_t)AG_MAX(allocation.initial, 1));
    return allocation;
}

static double most_cores(const ag_run_stats *stats, const ag_workload *workload, size_t executors)
{
    double cores = (double)executors * (double)workload->groups[0].cores;
    return workload->group_count > 1 ? cores : fmin(cores, fmax(stats->max_cores, (double)workload->groups[0].cores));
}

ag_profile_table ag_model_cluster(const ag_run_stats *stats, ag_model *model, ag_arena *arena)
{
    ag_workload *workload = &model->workload;
    ag_executor_group *usual = &workload->groups[workload->group_count++];
    ag_profile_table table = {0};
    size_t executors = read_group(stats, 0, usual, arena);
    if (!executors) {
        model->refusal = "It had no executor of the default resource profile, whose size could be changed.";
        return table;
    }
    AG_APPEND(arena, table, (ag_profile_use){0, 0, task_cores_of(stats, &(ag_profile){0}, usual->cores)});
    ag_scan *scan = ag_scan_begin(stats->app->reader, AG_PROFILES, AG_NO_KEY, AG_ASCENDING);
    for (ag_profile profile; table.count < MAX_PROFILES && ag_scan_next(scan, &profile);) {
        ag_executor_group own = {0};
        bool may_have_own = profile.id && workload->group_count < AG_MAX_GROUPS;
        size_t count = may_have_own ? read_group(stats, profile.id, &own, arena) : 0;
        uint32_t group = count ? (uint32_t)workload->group_count++ : 0;
        if (count)
            workload->groups[group] = own;
        executors = AG_MAX(executors, count);
        AG_APPEND(arena, table,
                  (ag_profile_use){profile.id, group, task_cores_of(stats, &profile, workload->groups[group].cores)});
    }
    ag_scan_end(scan);
    model->size = (ag_cluster_size){(int64_t)fmin(most_cores(stats, workload, executors), AG_MAX_CORES), usual->cores};
    if (!stats->is_local && ag_setting_is(stats, ALLOCATION "enabled", "true"))
        workload->allocation = read_allocation(stats, usual);
    return table;
}

void ag_place_stage(const ag_profile_table *profiles, int64_t profile, ag_model_stage *stage)
{
    const ag_profile_use *use = profiles->items;
    AG_EACH (other, *profiles)
        if (profile && other->id == profile)
            use = other;
    stage->group = use->group;
    stage->task_cores = use->task_cores;
}
