/* Each subject has a file of rules. They run in this order. */
#pragma once

#include "insight/findings/profile.h"
#include "insight/findings/report.h"
#include "insight/plan/tables.h"

/* Also fills in the report's core account, against which all costs are weighed. */
void ag_find_waste(ag_report *report);

void ag_find_hung_tasks(ag_report *report);
void ag_find_skew(ag_report *report);
void ag_find_bad_partitioning(ag_report *report);
void ag_find_plan_problems(ag_report *report, ag_profiler *profiler, ag_table_adder *tables);
void ag_find_repeated_work(ag_report *report);
void ag_find_unused_caches(ag_report *report);
void ag_find_file_listing(ag_report *report);
void ag_find_waits(ag_report *report);
void ag_find_memory_problems(ag_report *report);
void ag_find_lagging_streams(ag_report *report);

/* Reports only the idleness that the others do not explain. */
void ag_find_idleness(ag_report *report);

/* Links the operator of the stage that spilled most, or else its join. Returns false if the plan has neither. */
bool ag_link_busiest_operator(ag_report *report, ag_draft *draft);

double ag_heap_size(const ag_run_stats *stats); /* Gives that of an executor, in bytes. */
const char *ag_heap_setting(const ag_run_stats *stats);

static inline bool ag_is_mostly_unused(double bytes, double peak)
{
    return peak <= ag_threshold.used_heap * bytes && bytes - peak >= ag_threshold.unused_heap;
}
