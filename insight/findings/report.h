/* Collects what the rules find, merges the repeats, and ranks the findings. */
#pragma once

#include "base/map.h"
#include "insight/findings/draft.h"
#include "insight/findings/thresholds.h"

/* Set the first member, and zero the rest. */
typedef struct {
    const ag_run_stats *stats;
    ag_core_account cores;
    ag_footprint footprint;
    ag_map sites[AG_FINDING_KINDS];
    AG_VEC(ag_draft *) drafts;
    ag_map skewed, hung; /* These are the sets of indexes in `stats->stages` that have such a finding. */
    ag_plan plan;        /* This is the one that was read last, in its own arena. */
    ag_arena for_plan, arena;
} ag_report;

/* Gives a query's plan with its times. It lasts until another is asked for, and is empty for AG_NONE. */
const ag_plan *ag_report_plan(ag_report *report, int64_t sql_id);

/* Each counts an occurrence. If it is the costliest at its site so far, they return a blank draft for the caller to
 * describe, and otherwise NULL. The second also links the stage. */
ag_draft *ag_report_add(ag_report *report, ag_finding_kind kind, uint64_t site, ag_cost cost);
ag_draft *ag_report_stage(ag_report *report, ag_finding_kind kind, const ag_stage_stats *stage, ag_cost cost);

/* Sums a kind's occurrences so far. Gives zeros if they cost too little to be reported. */
ag_finding_cost ag_report_total(const ag_report *report, ag_finding_kind kind);

/* Leaves in `drafts` only those to be listed, the costliest first. */
void ag_report_select(ag_report *report);

/* Sorts them again, once their costs are final. Returns the totals by kind. */
ag_finding_cost_list ag_report_rank(ag_report *report);
void ag_report_free(ag_report *report);

/* Prices task time that a stage could do without: the stage would shrink in proportion. */
ag_cost ag_cost_of_work(const ag_run_stats *stats, const ag_stage_stats *stage, double task_time);

/* Prices a stage that ends this much later than it could: the cores that no other stage uses are held for that long. */
ag_cost ag_cost_of_delay(const ag_run_stats *stats, const ag_stage_stats *stage, double delay, ag_mend_kind mend);

/* Prices time that the driver could do without, in which all cores are held. */
ag_cost ag_cost_of_driver_time(const ag_run_stats *stats, ag_range span, double time);

typedef struct {
    int64_t duration;
    const void *item; /* All items are in one array, whose order breaks ties. */
} ag_candidate;

typedef AG_VEC(ag_candidate) ag_candidates;

/* Bounds the number of stages or queries that get a closer look, and sorts the longest first. */
void ag_keep_longest(ag_candidates *candidates);
