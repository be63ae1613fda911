#include "cli/commands/compare_text.h"

#include <inttypes.h>

#include "base/clock.h"
#include "cli/output.h"
#include "cli/table.h"
#include "insight/compare/noise.h"
#include "insight/core/call_site.h"
#include "insight/text/figures.h"

enum { MAX_TITLE = 100 };

static void print_heading(const char *heading)
{
    ag_print_line("%s", "");
    ag_print_line("%s", heading);
}

void ag_print_run(const char *label, const ag_compared_run *compared, ag_arena *arena)
{
    const ag_run *run = &compared->run;
    char date[AG_DATE_SIZE];
    ag_str start = {date, ag_date_format(date, run->start_time)};
    ag_print_line("%-7s %.*s%s%.*s  \"%.*s\" by %.*s, started %.*s", label, AG_FMT(run->app_id),
                  run->attempt_id.ptr ? "/" : "", AG_FMT(run->attempt_id), AG_FMT(run->name), AG_FMT(run->user),
                  AG_FMT(start));
    const ag_standing *standing = &run->standing;
    bool is_good = ag_outcome_is_good(standing->outcome);
    const char *outcome = is_good ? "succeeded" : ag_outcome_type.names[standing->outcome];
    const char *jobs = "", *lead = compared->failed_job_ids.count > 1 ? "; jobs " : "; job ";
    AG_EACH (id, compared->failed_job_ids)
        jobs = ag_arena_printf(arena, "%s%s%" PRId64, jobs, *jobs ? ", " : lead, *id).ptr;
    ag_print_line("        %s (%s)%s%s", outcome, ag_confidence_type.names[standing->confidence], jobs,
                  *jobs ? " failed" : "");
    if (standing->cause.ptr && !is_good)
        ag_print_line("        %.*s", AG_FMT(standing->cause));
}

const char *ag_change_text(const ag_change *change, ag_arena *arena)
{
    char sign = change->after < change->before ? '-' : '+';
    double size = ag_change_size(change);
    const char *amount = ag_figure_text(arena, size, change->unit);
    if (change->before <= 0)
        return ag_arena_printf(arena, "%c%s", sign, amount).ptr;
    return ag_arena_printf(arena, "%c%s, %c%.0f%%", sign, amount, sign, 100 * size / (double)change->before).ptr;
}

static void print_totals(ag_change_list totals, ag_arena *arena)
{
    ag_text_table table = {arena, "lrrl"};
    ag_table_headings(&table, ",before,after,change");
    AG_EACH (total, totals) {
        if (!total->before && !total->after)
            continue;
        ag_table_cell(&table, "%s", total->label.ptr);
        ag_table_figure(&table, (double)total->before, total->unit);
        ag_table_figure(&table, (double)total->after, total->unit);
        ag_table_cell(&table, "%s", total->is_above_noise ? ag_change_text(total, arena) : "");
    }
    print_heading("Totals");
    ag_table_print(&table);
}

/* Shortens two long values to the words from their first difference to their last. */
static void drop_common_ends(ag_str *a, ag_str *b, ag_arena *arena)
{
    size_t shorter = AG_MIN(a->len, b->len), head = 0, tail = 0;
    if (shorter <= MAX_TITLE)
        return;
    for (size_t i = 0; i < shorter && a->ptr[i] == b->ptr[i]; i++)
        if (a->ptr[i] == ' ')
            head = i;
    for (size_t i = 1; i <= shorter - head && a->ptr[a->len - i] == b->ptr[b->len - i]; i++)
        if (a->ptr[a->len - i] == ' ')
            tail = i;
    ag_str *sides[] = {a, b};
    for (size_t i = 0; i < AG_COUNT(sides); i++)
        *sides[i] = ag_arena_printf(arena, "%s%.*s%s", head ? "..." : "", (int)(sides[i]->len - head - tail),
                                    sides[i]->ptr + head, tail ? " ..." : "");
}

/* An upgrade changes hundreds of jars and defaults, so the limit applies to those. */
static void print_differences(const char *heading, ag_difference_list differences, size_t limit, ag_arena *arena)
{
    if (!differences.count)
        return;
    ag_text_table table = {arena, "ll"};
    size_t minor = 0;
    AG_EACH (each, differences) {
        bool is_plain = each->section == AG_SECTION_SPARK || each->section == AG_SECTION_RUNTIME ||
                        each->section == AG_SECTION_COMMAND;
        if (!is_plain && each->section != AG_SECTION_SESSION && ++minor > limit)
            continue;
        if (is_plain)
            ag_table_cell(&table, "%.*s", AG_FMT(each->name));
        else
            ag_table_cell(&table, "%.*s (%s)", AG_FMT(each->name), ag_setting_section_type.names[each->section]);
        ag_str before = ag_str_or(each->before, AG_STR("(none)")), after = ag_str_or(each->after, AG_STR("(none)"));
        before = before.len ? before : AG_STR("(empty)");
        after = after.len ? after : AG_STR("(empty)");
        drop_common_ends(&before, &after, arena);
        ag_table_cell(&table, "%.*s -> %.*s", AG_FMT(before), AG_FMT(after));
    }
    print_heading(heading);
    ag_table_print(&table);
    ag_print_omission((int64_t)minor, limit);
}

static void print_pair(const char *noun, const ag_compared_pair *pair, ag_arena *arena)
{
    const ag_compared_part *before = &pair->before, *after = &pair->after;
    ag_print_line("  %s %" PRId64 " -> %" PRId64 "  %.*s%s", noun, before->id, after->id,
                  AG_FMT(ag_shorten_call_site(after->title, MAX_TITLE, arena)),
                  pair->likeness == AG_SAME_SHAPE ? "  (matched by shape)" : "");
    if (!ag_str_eq(before->status, after->status))
        ag_print_line("      %-13s  %s -> %s", "status", before->status.ptr, after->status.ptr);
    if (pair->plan)
        ag_print_line("      %-13s  %.*s", "plan", AG_FMT(pair->plan->summary));
    if (pair->partitioning)
        ag_print_line("      %-13s  %.*s -> %.*s", "partitioning", AG_FMT(pair->partitioning->before),
                      AG_FMT(pair->partitioning->after));
    AG_EACH (change, pair->changes)
        ag_print_line("      %-13s  %s -> %s  (%s)", change->label.ptr,
                      ag_figure_text(arena, (double)change->before, change->unit),
                      ag_figure_text(arena, (double)change->after, change->unit), ag_change_text(change, arena));
}

static void print_unmatched(const char *noun, const char *side, const ag_unmatched_parts *parts, ag_arena *arena)
{
    AG_EACH (part, parts->items)
        ag_print_line("  only %s: %s %" PRId64 "  %.*s  (%s)", side, noun, part->id,
                      AG_FMT(ag_shorten_call_site(part->title, MAX_TITLE, arena)),
                      ag_figure_text(arena, (double)part->duration, AG_UNIT_MILLIS));
    ag_print_omission(parts->total, parts->items.count);
}

static void print_parts(const char *heading, const char *noun, const ag_compared_parts *parts, ag_arena *arena)
{
    if (!parts->matched && !parts->only_before.total && !parts->only_after.total)
        return;
    print_heading(
        ag_arena_printf(arena,
                        "%s: %" PRId64 " matched, %" PRId64 " changed, %" PRId64 " only before, %" PRId64 " only after",
                        heading, parts->matched, parts->changed, parts->only_before.total, parts->only_after.total)
            .ptr);
    AG_EACH (pair, parts->pairs)
        print_pair(noun, pair, arena);
    ag_print_omission(parts->changed, parts->pairs.count);
    print_unmatched(noun, "before", &parts->only_before, arena);
    print_unmatched(noun, "after", &parts->only_after, arena);
}

static bool have_changed(const ag_compared_parts *parts)
{
    return parts->changed || parts->only_before.total || parts->only_after.total;
}

static bool has_any_change(const ag_comparison *comparison)
{
    AG_EACH (total, comparison->totals)
        if (total->is_above_noise)
            return true;
    return comparison->before.run.standing.outcome != comparison->after.run.standing.outcome ||
           comparison->command.count || comparison->versions.count || comparison->settings.count ||
           have_changed(&comparison->queries) || have_changed(&comparison->stages);
}

void ag_print_comparison(const ag_comparison *comparison, size_t limit, ag_arena *arena)
{
    ag_print_run("before", &comparison->before, arena);
    ag_print_run("after", &comparison->after, arena);
    print_totals(comparison->totals, arena);
    print_differences("Command", comparison->command, limit, arena);
    print_differences("Versions", comparison->versions, limit, arena);
    print_differences("Settings", comparison->settings, limit, arena);
    print_parts("Queries", "SQL", &comparison->queries, arena);
    print_parts("Stages", "stage", &comparison->stages, arena);
    if (!has_any_change(comparison))
        print_heading("No change above the noise floor.");
}
