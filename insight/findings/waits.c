/* Finds stages that could not start: there was no executor, or other jobs had all the cores. */
#include "insight/findings/rules.h"
#include "insight/findings/settings.h"

#define ALLOCATION "spark.dynamicAllocation."

static double wait_of(const ag_stage_stats *stage)
{
    return ag_length((ag_range){stage->span.from, stage->first_launch});
}

static void advise_on_executors(ag_draft *draft, const ag_stage_stats *stage)
{
    const ag_run_stats *stats = draft->stats;
    bool had_any = ag_curve_area(&stats->present, (ag_range){stats->span.from, stage->span.from}) > 0,
         were_lost = false;
    AG_EACH (executor, stats->executors)
        were_lost |= executor->removed != AG_NONE && executor->removed <= stage->first_launch && executor->was_lost;
    bool asks_late =
        ag_setting_is(stats, ALLOCATION "enabled", "true") && ag_setting_is(stats, ALLOCATION "minExecutors", "0");
    ag_str initial = ag_str_or(ag_map_value(stats->settings, ALLOCATION "initialExecutors"),
                               ag_map_value(stats->settings, "spark.executor.instances"));
    if (were_lost)
        AG_ADVISE(
            draft,
            "Executors had been lost, and their replacements were slow to come. Mend the cause of the loss first.");
    else if (asks_late && (had_any || ag_parse_id(initial) <= 0))
        AG_ADVISE(draft,
                  "Dynamic allocation asked for executors only when tasks were waiting. Set %s, if the wait matters "
                  "more than an idle executor's cost.",
                  ag_propose_setting(draft, AG_NONE, ALLOCATION "minExecutors", "1"));
    else
        AG_ADVISE(draft, "No Spark setting shortens this. Look at the cluster manager for that time: a full queue, "
                         "nodes that had to start, or a slow image pull.");
}

static void check_executors(ag_report *report)
{
    const ag_stage_stats *longest = NULL;
    double total = 0;
    AG_EACH (stage, report->stats->stages)
        if (stage->path_time && ag_wait_of(report->stats, stage) == AG_WAITS_FOR_EXECUTORS) {
            total += fmin(wait_of(stage), (double)stage->path_time);
            longest = !longest || wait_of(stage) > wait_of(longest) ? stage : longest;
        }
    if (!longest || total < ag_threshold.long_wait)
        return;
    ag_draft *draft = ag_report_stage(report, AG_FINDING_EXECUTOR_WAIT, longest,
                                      ag_mended_by(report->stats, total, 0, (ag_mend){AG_NO_START_UP, .time = total}));
    AG_DESCRIBE(draft, "The run waited %s for an executor when %s was ready.",
                ag_add_figure(draft, "longest wait", wait_of(longest), AG_UNIT_MILLIS), ag_stage_label(draft, longest));
    advise_on_executors(draft, longest);
}

/* Finds the stage that used the most cores during the wait. */
static const ag_stage_stats *holder_of_cores(const ag_run_stats *stats, const ag_stage_stats *waiting)
{
    const ag_stage_stats *holder = NULL;
    double most = 0;
    AG_EACH (stage, stats->stages) {
        ag_range both = {AG_MAX(stage->first_launch, waiting->span.from),
                         AG_MIN(stage->span.to, waiting->first_launch)};
        double used = ag_length(both) * ag_mean_cores_used(stats, stage);
        holder = used > most ? stage : holder;
        most = fmax(most, used);
    }
    return holder;
}

/* The cores were busy, so the run as a whole loses nothing. It is the short job whose answer comes late. */
static void check_cores(ag_report *report)
{
    const ag_run_stats *stats = report->stats;
    const ag_stage_stats *longest = NULL;
    AG_EACH (stage, stats->stages)
        if (wait_of(stage) >= fmax(ag_threshold.long_wait, longest ? wait_of(longest) : 0) &&
            stage->succeeded == stage->tasks &&
            wait_of(stage) >= ag_threshold.wait_ratio * ag_length(ag_working_span(stage)) &&
            ag_wait_of(stats, stage) == AG_WAITS_FOR_CORES)
            longest = stage;
    const ag_stage_stats *holder = longest ? holder_of_cores(stats, longest) : NULL;
    if (!holder || holder->job == longest->job || (holder->sql_id != AG_NONE && holder->sql_id == longest->sql_id) ||
        holder->site == longest->site)
        return;
    ag_draft *draft = ag_report_stage(report, AG_FINDING_CORE_WAIT, longest, (ag_cost){0});
    const char *wait = ag_add_figure(draft, "wait", wait_of(longest), AG_UNIT_MILLIS);
    AG_DESCRIBE(draft, "For %s, %s waited while %s of another job had the cores, and then needed only %s.", wait,
                ag_stage_label(draft, longest), ag_stage_label(draft, holder),
                ag_add_figure(draft, "its own time", ag_length(ag_working_span(longest)), AG_UNIT_MILLIS));
    const char *mode =
        ag_setting_is(stats, "spark.scheduler.mode", "FAIR")
            ? ""
            : AG_PHRASE(draft, "set %s, and ", ag_propose_setting(draft, AG_NONE, "spark.scheduler.mode", "FAIR"));
    AG_ADVISE(draft, "If that answer is wanted sooner, %sgive each thread its own pool with %s.", mode,
              ag_propose_code(draft, NULL, "setLocalProperty(\"spark.scheduler.pool\", a name)"));
    ag_link_stage(draft, holder, AG_NONE);
}

void ag_find_waits(ag_report *report)
{
    check_executors(report);
    check_cores(report);
}
