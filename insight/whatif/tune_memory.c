/* Sizes memory for the worst of the job's recent runs. Too little kills a run and too much only costs, so it shrinks
 * only on samples from each of them, never after a sign of need, and by a bounded step. */
#include "insight/findings/holdings.h"
#include "insight/findings/rules.h"
#include "insight/whatif/proposals.h"

static const double MARGIN = 1.5, GRAIN = 0x1p29, MIN_BYTES = 0x1p30, FULL_CONTAINER = 0.95;

typedef struct {
    const char *key, *name;
    double bytes;
    size_t peak; /* This is its place in a footprint. */
    double *sum;
} memory_part;

static double peak_in(const ag_footprint *footprint, const memory_part *part)
{
    return (double)*(const int64_t *)((const char *)footprint + part->peak);
}

/* Off-heap memory that was sampled may well have a peak of 0, so the heap's samples vouch for it. */
static bool is_sampled(const ag_footprint *footprint, const memory_part *part)
{
    return part->peak == offsetof(ag_footprint, off_heap) ? footprint->heap > 0 : peak_in(footprint, part) > 0;
}

static void shrink(ag_tuner *t, const memory_part *part)
{
    const ag_footprint *own = &t->predictor->analysis.findings.footprint;
    double peak = peak_in(own, part);
    if (!is_sampled(own, part) || !ag_is_mostly_unused(part->bytes, peak))
        return;
    bool may_lack = own->may_lack_memory, are_sampled = true;
    AG_EACH (earlier, t->recent) {
        peak = fmax(peak, peak_in(earlier, part));
        may_lack |= earlier->may_lack_memory;
        are_sampled &= is_sampled(earlier, part);
    }
    const char *doubt = ag_is_databricks(t->stats->settings) ? "on Databricks only a smaller type of node costs less"
                        : may_lack                           ? "this run or a recent one showed signs of needing memory"
                        : !are_sampled                       ? "a recent run of the job has too few samples of it"
                        : !ag_is_mostly_unused(part->bytes, peak) ? "a recent run of the job used much more"
                                                                  : NULL;
    if (doubt) {
        AG_NOTE(t, "Most of the %s was unused, but it stays: %s.", part->name, doubt);
        return;
    }
    double step = peak ? 2 : AG_MAX_SIZE_STEP; /* Only off-heap memory can be wholly unused. */
    double wanted = ceil(fmax(fmax(MARGIN * peak, part->bytes / step), MIN_BYTES) / GRAIN) * GRAIN;
    ag_str set = ag_setting_in(t->stats, AG_NONE, part->key).value;
    ag_proposal *proposal =
        ag_propose(t, part->key, ag_str_or(set, ag_size_text(t, part->bytes)), ag_size_text(t, wanted));
    if (!proposal)
        return;
    const char *used = ag_add_evidence(t, proposal, "highest use", peak, AG_UNIT_BYTES);
    ag_add_evidence(t, proposal, "runs sampled", (double)t->recent.count + 1, AG_UNIT_COUNT);
    proposal->reason = AG_TEXT(t, "No more than %s of the %s was seen in use, in %s.", used, part->name,
                               t->recent.count ? "any of the job's recent runs" : "this run");
    *part->sum -= part->bytes - wanted;
}

static void grow_heap(ag_tuner *t, double heap)
{
    const ag_analysis *analysis = &t->predictor->analysis;
    double peak = (double)analysis->findings.footprint.heap, wanted = ceil(MARGIN * heap / GRAIN) * GRAIN;
    for (size_t i = 0; i < AG_MIN(analysis->report.drafts.count, (size_t)AG_MAX_MENDED); i++) {
        const ag_finding *finding = &analysis->report.drafts.items[i]->finding;
        bool wants_heap = finding->cost.kind == AG_FINDING_GC_PRESSURE && peak >= heap / MARGIN;
        ag_proposal *proposal =
            wants_heap ? ag_propose(t, ag_heap_setting(t->stats), AG_NO_STR, ag_size_text(t, wanted)) : NULL;
        if (!proposal)
            continue;
        proposal->reason = AG_TEXT(t, "%.*s The heap was filled to %s.", AG_FMT(finding->statement),
                                   ag_add_evidence(t, proposal, "highest use", peak, AG_UNIT_BYTES));
        t->variation.executor_bytes += wanted - heap;
        t->variation.mended |= (uint64_t)1 << i;
    }
}

static void grow_overhead(ag_tuner *t, ag_memory_grant grant)
{
    const ag_footprint *own = &t->predictor->analysis.findings.footprint;
    ag_str master = ag_map_value(t->stats->settings, "spark.master");
    double resident = (double)own->heap + (double)own->beyond_heap,
           wanted = ceil(MARGIN * grant.overhead / GRAIN) * GRAIN;
    bool has_limit = ag_str_starts(master, "yarn") || ag_str_starts(master, "k8s:");
    if (!has_limit || !own->beyond_heap || resident < FULL_CONTAINER * ag_whole_grant(grant))
        return;
    ag_proposal *proposal =
        ag_propose(t, "spark.executor.memoryOverhead", ag_size_text(t, grant.overhead), ag_size_text(t, wanted));
    if (!proposal)
        return;
    const char *used = ag_add_evidence(t, proposal, "resident memory", resident, AG_UNIT_BYTES);
    proposal->reason = AG_TEXT(t, "An executor's processes took %s, and its container is killed beyond %s.", used,
                               ag_add_evidence(t, proposal, "container", ag_whole_grant(grant), AG_UNIT_BYTES));
    t->variation.executor_bytes += wanted - grant.overhead;
}

void ag_tune_memory(ag_tuner *tuner)
{
    ag_memory_grant grant = ag_executor_grant(tuner->stats);
    grow_heap(tuner, grant.heap);
    grow_overhead(tuner, grant);
    double *each = &tuner->variation.executor_bytes;
    const memory_part parts[] = {
        {ag_heap_setting(tuner->stats), "heap", grant.heap, offsetof(ag_footprint, heap), each},
        {"spark.memory.offHeap.size", "off-heap memory", grant.off_heap, offsetof(ag_footprint, off_heap), each},
        {"spark.executor.memoryOverhead", "overhead", tuner->stats->is_local ? 0 : grant.overhead,
         offsetof(ag_footprint, beyond_heap), each},
        {"spark.driver.memory", "driver's heap", tuner->stats->is_local ? 0 : ag_driver_grant(tuner->stats).heap,
         offsetof(ag_footprint, driver_heap), &tuner->variation.driver_bytes},
    };
    for (size_t i = 0; tuner->tuning.goal != AG_GOAL_TIME && i < AG_COUNT(parts); i++)
        shrink(tuner, &parts[i]);
}
