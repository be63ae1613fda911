#include "schemas/finding.h"

AG_DEFINE_ENUM(finding_kind, "FindingKind", AG_FINDING_KIND_VALUES);
AG_DEFINE_ENUM(figure_unit, "FigureUnit", AG_FIGURE_UNIT_VALUES);
AG_DEFINE(figure, "Figure", AG_FIGURE_FIELDS);
AG_DEFINE(finding_link, "FindingLink", AG_FINDING_LINK_FIELDS);
AG_DEFINE(finding_cost, "FindingCost", AG_FINDING_COST_FIELDS);
AG_DEFINE(remedy, "Remedy", AG_REMEDY_FIELDS);
AG_DEFINE(finding, "Finding", AG_FINDING_FIELDS);
AG_DEFINE(core_account, "CoreAccount", AG_CORE_ACCOUNT_FIELDS);
AG_DEFINE(footprint, "Footprint", AG_FOOTPRINT_FIELDS);
AG_DEFINE(findings, "Findings", AG_FINDINGS_FIELDS);
AG_DEFINE(path_step, "PathStep", AG_PATH_STEP_FIELDS);
AG_DEFINE(critical_path, "CriticalPath", AG_CRITICAL_PATH_FIELDS);

const char *ag_finding_title(ag_finding_kind kind)
{
    static const char *const titles[AG_FINDING_KINDS] = {
        [AG_FINDING_DATA_SKEW] = "Data skew",
        [AG_FINDING_SLOW_HOST] = "Slow host",
        [AG_FINDING_STRAGGLERS] = "Stragglers",
        [AG_FINDING_SPILL] = "Spill",
        [AG_FINDING_GC_PRESSURE] = "GC pressure",
        [AG_FINDING_OUT_OF_MEMORY] = "Out of memory",
        [AG_FINDING_LOST_EXECUTORS] = "Lost executors",
        [AG_FINDING_WASTED_WORK] = "Retries and wasted work",
        [AG_FINDING_IDLE_EXECUTORS] = "Idle executors",
        [AG_FINDING_DRIVER_GAPS] = "Driver-only gaps",
        [AG_FINDING_TOO_FEW_PARTITIONS] = "Too few partitions",
        [AG_FINDING_TOO_MANY_PARTITIONS] = "Too many partitions",
        [AG_FINDING_SMALL_FILES_READ] = "Small files read",
        [AG_FINDING_SMALL_FILES_WRITTEN] = "Small files written",
        [AG_FINDING_LARGE_BROADCAST] = "Oversized broadcast",
        [AG_FINDING_EXPLODING_JOIN] = "Join that multiplies rows",
        [AG_FINDING_UNUSED_MEMORY] = "Unused memory",
        [AG_FINDING_STREAM_BEHIND] = "Stream falling behind",
        [AG_FINDING_HUNG_TASK] = "Task that never ended",
        [AG_FINDING_PYTHON_UDF] = "Python UDF",
        [AG_FINDING_REPEATED_WORK] = "Same data read or computed again",
        [AG_FINDING_NO_PRUNING] = "No partition pruning",
        [AG_FINDING_UNPUSHED_FILTER] = "Filter not pushed down",
        [AG_FINDING_NARROW_REPARTITION] = "Repartition that starves the cluster",
        [AG_FINDING_FILE_LISTING] = "File listing",
        [AG_FINDING_MISSED_BROADCAST] = "Join that could be broadcast",
        [AG_FINDING_CROSS_JOIN] = "Cross or nested-loop join",
        [AG_FINDING_GLOBAL_WINDOW] = "Window without a partition",
        [AG_FINDING_UNUSED_CACHE] = "Cache never read again",
        [AG_FINDING_EVICTED_CACHE] = "Evicted cache",
        [AG_FINDING_UNUSED_OFF_HEAP] = "Unused off-heap memory",
        [AG_FINDING_EXECUTOR_WAIT] = "Waiting for executors",
        [AG_FINDING_CORE_WAIT] = "Waiting for free cores",
    };
    return titles[kind];
}

void ag_price_findings(ag_findings *findings, ag_prices prices, ag_arena *arena)
{
    if (!findings->holdings)
        return;
    findings->currency = prices.currency;
    findings->charge = AG_ARENA_NEW(arena, ag_charge, 1);
    *findings->charge = ag_priced(ag_total_held(findings->holdings), &prices, arena);
    AG_EACH (finding, findings->items)
        finding->cost.saving = ag_priced(finding->cost.saving, &prices, arena);
    AG_EACH (total, findings->totals)
        total->saving = ag_priced(total->saving, &prices, arena);
}
