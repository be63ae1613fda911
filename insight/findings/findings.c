#include "insight/findings/findings.h"

#include "insight/findings/path.h"
#include "insight/findings/rules.h"

/* Only for the faults that are listed, since it reads plans. */
static void link_surroundings(const ag_report *report, ag_fault *fault)
{
    const ag_stage_outline *stage = fault->stage;
    if (!stage)
        return;
    ag_finding_kind kind = fault->finding.cost.kind;
    bool has_operator = kind == AG_FINDING_SPILL || kind == AG_FINDING_DATA_SKEW;
    if (stage->sql_id == AG_NONE && stage->job != AG_NONE)
        ag_link_job(fault, stage->job);
    if (stage->sql_id != AG_NONE && !(has_operator && ag_link_busiest_operator(report, fault)))
        ag_link_query(fault, stage->sql_id);
    for (size_t i = 0; i < AG_REPEATS_LINKED; i++)
        if (fault->repeats[i] && fault->repeats[i] != stage)
            ag_link_stage(fault, fault->repeats[i], AG_NONE);
}

ag_findings ag_find_faults(ag_reader *reader, int64_t clock)
{
    ag_app_reader app = {reader, clock};
    ag_outline outline = ag_outline_read(&app);
    ag_mark_critical_path(&outline);
    ag_report report = {&outline};
    ag_find_waste(&report);
    ag_find_skew(&report);
    ag_find_bad_partitioning(&report);
    ag_find_plan_faults(&report);
    ag_find_memory_faults(&report);
    ag_find_lagging_streams(&report);
    ag_find_idleness(&report);

    ag_findings findings = {.totals = ag_report_rank(&report), .cores = report.cores};
    AG_EACH (fault, report.faults) {
        link_surroundings(&report, *fault);
        AG_APPEND(&report.arena, findings.items, (*fault)->finding);
    }
    ag_value_own(&ag_findings_type, &findings, reader->arena);
    ag_report_free(&report);
    ag_outline_free(&outline);
    return findings;
}
