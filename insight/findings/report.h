/* Collects the faults that the rules find, merges the repeats, and ranks them. */
#pragma once

#include <inttypes.h>
#include <math.h>

#include "base/map.h"
#include "insight/findings/outline.h"
#include "insight/findings/thresholds.h"

typedef struct {
    double wall, core;
} ag_cost;

static inline ag_cost ag_cost_sum(ag_cost a, ag_cost b)
{
    return (ag_cost){a.wall + b.wall, a.core + b.core};
}

enum { AG_REPEATS_LINKED = 4 };

/* All occurrences of one kind of fault at one site. */
typedef struct {
    ag_finding finding;
    ag_arena *arena;
    ag_cost sum;
    double worst;                  /* the share of the occurrence that the words are about */
    const ag_stage_outline *stage; /* of that occurrence, or NULL */
    const ag_stage_outline *repeats[AG_REPEATS_LINKED];
} ag_fault;

/* Set the first member, and zero the rest. */
typedef struct {
    const ag_outline *outline;
    ag_core_account cores;
    ag_map sites[AG_FINDING_KINDS];
    AG_VEC(ag_fault *) faults;
    ag_map skewed; /* a set of places in the outline's stages */
    ag_arena arena;
} ag_report;

/* Each counts an occurrence. If it is the costliest at its site so far, they return a blank fault for the caller to
 * word, and otherwise NULL. The second links the stage. */
ag_fault *ag_report_add(ag_report *report, ag_finding_kind kind, uint64_t site, ag_cost cost);
ag_fault *ag_report_stage(ag_report *report, ag_finding_kind kind, const ag_stage_outline *stage, ag_cost cost);

/* The sum of a kind's faults so far, or zeros if that is too little to be reported. */
ag_finding_cost ag_report_total(const ag_report *report, ag_finding_kind kind);

/* Leaves in `faults` only those to be listed, the costliest first. Returns the totals by kind. */
ag_finding_cost_list ag_report_rank(ag_report *report);
void ag_report_free(ag_report *report);

/* The cost of task time that a stage could do without: the stage would shrink in proportion. */
ag_cost ag_cost_of_work(const ag_outline *outline, const ag_stage_outline *stage, double task_time);

/* The cost of a stage's ending this much later than it could: all cores are held for that long. */
ag_cost ag_cost_of_delay(const ag_outline *outline, const ag_stage_outline *stage, double delay);
