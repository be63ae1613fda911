#include "insight/findings/findings.h"

#include "insight/core/call_site.h"
#include "insight/core/items.h"
#include "insight/findings/critical_path.h"
#include "insight/findings/holdings.h"
#include "insight/findings/rules.h"
#include "insight/findings/savings.h"
#include "insight/findings/shares.h"

enum { MAX_TABLES = 200, MAX_USERS = 10000 };

/* This reads plans, so it runs only for the findings that are listed. */
static void add_context(ag_report *report, ag_draft *draft)
{
    const ag_stage_stats *stage = draft->stage;
    const ag_app_reader *app = report->stats->app;
    const ag_finding_link_list *links = &draft->finding.links;
    if (!stage && links->count && links->items[0].node != AG_NONE)
        draft->finding.call_site = ag_query_call_site(app->reader, links->items[0].sql_id);
    if (!stage)
        return;
    ag_item_record record;
    if (!stage->is_listing && ag_item_read(app, &ag_stage_items, stage->id, stage->attempt, &record))
        draft->finding.call_site = ag_call_site(app->reader, record.stage.name, stage->job);
    ag_finding_kind kind = draft->finding.cost.kind;
    bool has_operator = kind == AG_FINDING_SPILL || kind == AG_FINDING_DATA_SKEW;
    if (stage->sql_id == AG_NONE && stage->job != AG_NONE)
        ag_link_job(draft, stage->job);
    if (stage->sql_id != AG_NONE && !(has_operator && ag_link_busiest_operator(report, draft)) &&
        !draft->finding.operator_name.ptr)
        ag_link_query(draft, stage->sql_id);
    for (size_t i = 0; i < AG_REPEATS_LINKED; i++)
        if (draft->repeats[i] && draft->repeats[i] != stage)
            ag_link_stage(draft, draft->repeats[i], AG_NONE);
}

static void apply_rules(ag_report *report, ag_findings *findings)
{
    ag_find_waste(report);
    ag_find_hung_tasks(report);
    ag_find_skew(report);
    ag_find_bad_partitioning(report);
    ag_profiler profiler = {&report->arena};
    ag_table_adder tables = {&report->arena};
    ag_find_plan_problems(report, &profiler, &tables);
    ag_find_repeated_work(report);
    ag_find_unused_caches(report);
    ag_find_file_listing(report);
    ag_find_waits(report);
    ag_find_memory_problems(report);
    ag_find_lagging_streams(report);
    ag_find_idleness(report);
    findings->profile = ag_finish_profile(&profiler, report->stats);
    findings->tables = ag_finish_tables(&tables);
    findings->are_plans_sampled =
        (double)report->stats->queries.count > ag_threshold.max_inspected || findings->tables.count > MAX_TABLES;
    findings->tables.count = AG_MIN(findings->tables.count, (size_t)MAX_TABLES);
}

void ag_analyse(const ag_app_reader *app, ag_analysis *analysis)
{
    *analysis = (ag_analysis){ag_run_stats_read(app), {&analysis->stats}};
    ag_report *report = &analysis->report;
    ag_findings *findings = &analysis->findings;
    ag_mark_critical_path(&analysis->stats);
    apply_rules(report, findings);
    ag_report_select(report);
    findings->are_savings_simulated = ag_simulate_savings(report);
    findings->cores = analysis->stats.knows_core_time ? &report->cores : NULL;
    findings->holdings = ag_read_holdings(&analysis->stats, (double)report->cores.held, &report->arena);
    if (findings->holdings)
        ag_count_savings(report, findings->holdings);
    findings->footprint = report->footprint;
    findings->users = ag_divide_run(&analysis->stats, AG_BY_USER, MAX_USERS, &report->arena);
    findings->totals = ag_report_rank(report);
    AG_EACH (draft, report->drafts) {
        add_context(report, *draft);
        AG_APPEND(&report->arena, findings->items, (*draft)->finding);
    }
}

void ag_analysis_free(ag_analysis *analysis)
{
    ag_report_free(&analysis->report);
    ag_run_stats_free(&analysis->stats);
}

ag_findings ag_read_findings(const ag_app_reader *app, ag_critical_path *path)
{
    ag_analysis analysis;
    ag_analyse(app, &analysis);
    if (path)
        *path = ag_critical_path_of(&analysis.stats);
    ag_findings findings = analysis.findings;
    ag_value_own(&ag_findings_type, &findings, app->reader->arena);
    ag_analysis_free(&analysis);
    return findings;
}
