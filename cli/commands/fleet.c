#include "catalog/fleet/fleet.h"

#include <inttypes.h>

#include "base/clock.h"
#include "catalog/fleet/chargeback.h"
#include "cli/answer.h"
#include "cli/command.h"
#include "cli/commands/compare_text.h"
#include "cli/output.h"
#include "cli/summarised.h"
#include "cli/table.h"
#include "insight/text/figures.h"
#include "server/export/export.h"

typedef struct {
    ag_catalog_options where;
    const char *user, *team, *job, *name, *sort;
    int64_t since, until, limit;
    bool json, chargeback;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"user", AG_OPTION_TEXT, AT(user), "USER", NULL, "only this user's applications"},
    {"team", AG_OPTION_TEXT, AT(team), "TEAM", NULL, "only this team's applications"},
    {"job", AG_OPTION_TEXT, AT(job), "JOB", NULL, "only this job, with its trend"},
    {"name", AG_OPTION_TEXT, AT(name), "NAME", NULL,
     "only applications of this name, with the trend of the newest one's job"},
    {"since", AG_OPTION_TIME, AT(since), "TIME", NULL, "only what started since a date, or in the last 7d"},
    {"until", AG_OPTION_TIME, AT(until), "TIME", NULL, "only what started before then"},
    {"sort", AG_OPTION_TEXT, AT(sort), "KEY", "coreHours",
     "of teams, users and jobs; or cost, waste, failures, applications"},
    {"limit", AG_OPTION_NUMBER, AT(limit), "N", "20", "rows in each table"},
    {"chargeback", AG_OPTION_FLAG, AT(chargeback), NULL, NULL, "print the cost of each month, team and user as CSV"},
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print the answer of /api/v1/fleet"},
    {0},
};

static void print_coverage(const ag_fleet *fleet)
{
    int64_t waiting = fleet->applications - fleet->covered - fleet->running;
    ag_print_line("Covers %" PRId64 " of %" PRId64 " application%s.", fleet->covered, fleet->applications,
                  fleet->applications == 1 ? "" : "s");
    if (fleet->running)
        ag_print_line("Still running: %" PRId64 ".", fleet->running);
    if (waiting)
        ag_print_line("Could not be summarised: %" PRId64 ".", waiting);
}

static void add_hours(ag_text_table *table, double hours)
{
    enum { MAX_WITH_DECIMALS = 100 };
    if (hours > 0 && hours < 0.005)
        ag_table_cell(table, "<0.01");
    else if (hours < MAX_WITH_DECIMALS)
        ag_table_cell(table, "%.2f", hours);
    else
        ag_table_figure(table, hours, AG_UNIT_COUNT);
}

static void print_table(const ag_text_table *table)
{
    ag_print_line("%s", "");
    ag_table_print(table);
}

static void print_groups(const char *heading, ag_fleet_groups groups, ag_arena *arena)
{
    bool is_priced = false;
    AG_EACH (group, groups.items)
        is_priced |= group->charge.cost != NULL;
    ag_text_table table = {arena, is_priced ? "lrrrrrrrrl" : "lrrrrrrrl"};
    ag_table_cell(&table, "%s", heading);
    ag_table_headings(&table, "applications,failed,abandoned,core-hours,idle,wasted,in failed runs");
    ag_table_headings(&table, is_priced ? "cost,top finding" : "top finding");
    AG_EACH (group, groups.items) {
        ag_str key = !group->key.ptr ? AG_STR("all") : group->key.len ? group->key : AG_STR("(none)");
        ag_table_cell(&table, "%.*s", AG_FMT(key));
        ag_table_figure(&table, (double)group->applications, AG_UNIT_COUNT);
        ag_table_figure(&table, (double)group->failed, AG_UNIT_COUNT);
        ag_table_figure(&table, (double)group->abandoned, AG_UNIT_COUNT);
        add_hours(&table, group->hours.held);
        add_hours(&table, group->hours.idle);
        add_hours(&table, group->hours.wasted);
        add_hours(&table, group->hours.in_failed_runs);
        if (is_priced)
            ag_table_cell(&table, "%s", group->charge.cost ? ag_amount_text(arena, *group->charge.cost) : "");
        ag_table_cell(&table, "%s", group->findings.count ? group->findings.items[0].title.ptr : "");
    }
    print_table(&table);
    ag_print_omission(groups.total, groups.items.count);
}

static void print_findings(ag_fleet_finding_list findings, ag_arena *arena)
{
    ag_text_table table = {arena, "lrrr"};
    ag_table_headings(&table, "finding,applications,core-hours,wall hours");
    AG_EACH (finding, findings) {
        ag_table_cell(&table, "%s", finding->title.ptr);
        ag_table_figure(&table, (double)finding->applications, AG_UNIT_COUNT);
        add_hours(&table, finding->core_hours);
        add_hours(&table, finding->wall_hours);
    }
    if (findings.count)
        print_table(&table);
}

static void print_priorities(const ag_fleet *fleet, ag_arena *arena)
{
    if (!fleet->priorities.total)
        return;
    ag_print_line("%s", "");
    ag_print_line("What to mend first, with the saving each month:");
    AG_EACH (priority, fleet->priorities.items) {
        ag_print_line("  %s in %.*s: %s", priority->title.ptr, AG_FMT(priority->job),
                      ag_charge_text(arena, &priority->saving, fleet->currency));
        ag_print_line("    %.*s: %.*s", AG_FMT(priority->app_id), AG_FMT(priority->change));
    }
    ag_print_omission(fleet->priorities.total, fleet->priorities.items.count);
}

static const char *outliers_text(ag_outlier_list outliers, ag_arena *arena)
{
    const char *text = "";
    AG_EACH (outlier, outliers)
        text = ag_arena_printf(arena, "%s%s%s %s, usually %s", text, *text ? "; " : "", outlier->label.ptr,
                               ag_figure_text(arena, (double)outlier->value, outlier->unit),
                               ag_figure_text(arena, (double)outlier->usual, outlier->unit))
                   .ptr;
    return text;
}

static void print_regressions(ag_regressions regressions, ag_arena *arena)
{
    if (!regressions.total)
        return;
    ag_text_table table = {arena, "llrll"};
    ag_table_headings(&table, "regression in,since,runs,latest,change");
    AG_EACH (regression, regressions.items) {
        char date[AG_DATE_SIZE];
        ag_str since = {date, ag_date_format(date, regression->since)};
        ag_table_cell(&table, "%.*s", AG_FMT(regression->job));
        ag_table_cell(&table, "%.*s", AG_FMT(since));
        ag_table_figure(&table, (double)regression->runs, AG_UNIT_COUNT);
        ag_table_cell(&table, "%.*s", AG_FMT(regression->app_id));
        ag_table_cell(&table, "%s", outliers_text(regression->outliers, arena));
    }
    print_table(&table);
    ag_print_omission(regressions.total, regressions.items.count);
}

static void print_trend(const ag_trend *trend, int64_t covered, ag_arena *arena)
{
    ag_text_table table = {arena, "lllrrrl"};
    ag_table_cell(&table, "run of %.*s", AG_FMT(trend->job));
    ag_table_headings(&table, "started,outcome,duration,core time,input,outlier");
    AG_EACH (run, trend->runs) {
        char date[AG_DATE_SIZE];
        ag_str start = {date, ag_date_format(date, run->start_time)};
        ag_table_cell(&table, "%.*s", AG_FMT(run->app_id));
        ag_table_cell(&table, "%.*s", AG_FMT(start));
        ag_table_cell(&table, "%s", ag_outcome_type.names[run->outcome]);
        ag_table_figure(&table, (double)run->duration, AG_UNIT_MILLIS);
        if (run->core_time == AG_NONE)
            ag_table_cell(&table, "unknown");
        else
            ag_table_figure(&table, (double)run->core_time, AG_UNIT_MILLIS);
        ag_table_figure(&table, (double)run->input_bytes, AG_UNIT_BYTES);
        ag_table_cell(&table, "%s", outliers_text(run->outliers, arena));
    }
    print_table(&table);
    ag_print_omission(covered, trend->runs.count);
    AG_EACH (change, trend->drift)
        if (change->is_above_noise)
            ag_print_line("Trend: %s has gone from %s to %s (%s).", change->label.ptr,
                          ag_figure_text(arena, (double)change->before, change->unit),
                          ag_figure_text(arena, (double)change->after, change->unit), ag_change_text(change, arena));
}

static void print_fleet(ag_fleet *fleet, ag_arena *arena)
{
    print_coverage(fleet);
    if (!fleet->covered)
        return;
    print_groups("", (ag_fleet_groups){1, {&fleet->totals, 1}}, arena);
    print_findings(fleet->totals.findings, arena);
    print_priorities(fleet, arena);
    if (fleet->teams.total > 1 || (fleet->teams.items.count && fleet->teams.items.items[0].key.len))
        print_groups("team", fleet->teams, arena);
    print_groups("user", fleet->users, arena);
    print_groups("job", fleet->jobs, arena);
    print_groups("day", fleet->days, arena);
    print_regressions(fleet->regressions, arena);
    if (fleet->trend && fleet->trend->runs.count)
        print_trend(fleet->trend, fleet->jobs.total == 1 ? fleet->covered : 0, arena);
}

static bool make_query(const settings *options, ag_fleet_query *query, ag_error *err)
{
    *query = (ag_fleet_query){.user = ag_str_of(options->user),
                              .team = ag_str_of(options->team),
                              .job = ag_str_of(options->job),
                              .name = ag_str_of(options->name),
                              .from = options->since ? options->since : AG_NONE,
                              .to = options->until ? options->until : AG_NONE,
                              .limit = (size_t)options->limit};
    for (; query->sort < ag_fleet_sort_type.count; query->sort++)
        if (ag_str_is_nocase(ag_str_of(options->sort), ag_fleet_sort_type.names[query->sort]))
            return true;
    return ag_fail(err, AG_BAD_REQUEST, "--sort: there is no key \"%s\"", options->sort);
}

static bool print_as_csv(ag_chargeback_list table, ag_error *err)
{
    ag_export export;
    ag_export_begin(&export, AG_AS_CSV, &ag_chargeback_type);
    ag_export_add(&export, table.items, table.count);
    ag_export_end(&export);
    ag_answer_form form = {ag_str_of(export.writer->media_type), .is_last = true};
    bool is_printed = ag_standard_output.take(ag_standard_output.context, &form, &export.json.out, err);
    ag_export_free(&export);
    return is_printed;
}

static bool print_survey(ag_listing *listing, ag_fleet_query query, const settings *options, ag_arena *arena,
                         ag_error *err)
{
    const ag_view *view = ag_listing_view(listing);
    query.outcomes = ag_outcome_context_of(listing, view);
    bool is_printed = true;
    if (options->chargeback) {
        ag_chargeback_list table = ag_charge_back(ag_view_with_kept(view), &query, arena);
        if (options->json)
            ag_print_json(&ag_chargeback_list_type, &table, false);
        else
            is_printed = print_as_csv(table, err);
    } else {
        ag_fleet fleet = ag_aggregate_fleet(ag_view_with_kept(view), &query, arena);
        if (options->json)
            ag_print_json(&ag_fleet_type, &fleet, false);
        else
            print_fleet(&fleet, arena);
    }
    ag_listing_release(listing, view);
    return is_printed;
}

static bool fleet(void *given, ag_words directories, ag_error *err)
{
    settings *options = given;
    ag_arena arena = {0};
    ag_fleet_query query;
    ag_listing *listing =
        make_query(options, &query, err) ? ag_summarised_listing(&options->where, directories, &arena, err) : NULL;
    bool is_listed = listing && print_survey(listing, query, options, &arena, err);
    ag_listing_free(listing);
    ag_arena_free(&arena);
    return is_listed;
}

const ag_command ag_fleet_command = {
    .name = "fleet",
    .operands = "DIR...",
    .summary = "Sums up cost, waste, failures and findings by team, user, job and day, and says what to mend first.\n\n"
               "It first summarises the logs that lack a summary. A server with the same directories and --store "
               "shares those.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .settings_size = sizeof(settings),
    .groups = {{rows}, {ag_catalog_option_rows, AT(where)}},
    .run = fleet,
};
