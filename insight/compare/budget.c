#include "insight/compare/budget.h"

#include <math.h>

#include "base/amount.h"
#include "base/spelling.h"
#include "insight/compare/noise.h"
#include "insight/text/figures.h"
#include "insight/text/phrases.h"

enum { MAX_BUDGETS = 64, MAX_QUOTED = 100 };

static const ag_unit_row no_unit[] = {{"", 1}, {0}}, percent[] = {{"%", 1}, {0}};

typedef struct {
    const char *name, *label;
    const ag_unit_row *units;
    ag_quantity quantity; /* It gives the noise floor, of which money has none. */
} measure_row;

static const measure_row measures[] = {
    [AG_MEASURE_DURATION] = {"duration", "duration", ag_time_units, AG_QUANTITY_DURATION},
    [AG_MEASURE_CORE_TIME] = {"coreTime", "core time held", ag_time_units, AG_QUANTITY_CORE_TIME},
    [AG_MEASURE_TASK_TIME] = {"taskTime", "core time used by tasks", ag_time_units, AG_QUANTITY_TASK_TIME},
    [AG_MEASURE_COST] = {"cost", "cost", no_unit},
    [AG_MEASURE_INPUT] = {"input", "input", ag_size_units, AG_QUANTITY_INPUT},
    [AG_MEASURE_SHUFFLE] = {"shuffle", "shuffle write", ag_size_units, AG_QUANTITY_SHUFFLE_WRITE},
    [AG_MEASURE_SPILL] = {"spill", "disk spill", ag_size_units, AG_QUANTITY_DISK_SPILL},
    [AG_MEASURE_FINDINGS] = {NULL, "core time lost to that finding", ag_time_units, AG_QUANTITY_CORE_TIME},
};

static const measure_row *row_of(const ag_budget *budget)
{
    return &measures[AG_MIN(budget->first, (int)AG_MEASURE_FINDINGS)];
}

/* ---- reading ---- */

static bool refuse(const ag_budget *budget, const char *problem, const char *more, ag_error *err)
{
    return ag_fail(err, AG_BAD_REQUEST, "the budget \"%.*s\" %s%s", AG_FMT(ag_str_cut(budget->text, MAX_QUOTED)),
                   problem, more);
}

static bool parse_measure(ag_budget *budget, ag_str name, ag_arena *arena, ag_error *err)
{
    ag_suggestion guess = {name};
    for (int i = 0; i < AG_MEASURE_FINDINGS; i++) {
        budget->first = i;
        budget->end = i + 1;
        if (ag_str_is_nocase(name, measures[i].name))
            return true;
        ag_suggestion_offer(&guess, ag_str_of(measures[i].name));
    }
    return refuse(budget,
                  "must be about duration, coreTime, taskTime, cost, input, shuffle, spill, finding:KIND or new:KIND",
                  ag_suggestion_hint(&guess, "", arena), err);
}

static bool parse_kind(ag_budget *budget, ag_str name, ag_arena *arena, ag_error *err)
{
    ag_suggestion guess = {name};
    for (int i = 0; i < AG_FINDING_KINDS; i++) {
        budget->first = AG_MEASURE_FINDINGS + i;
        budget->end = budget->first + 1;
        if (ag_str_is_nocase(name, ag_finding_kind_type.names[i]))
            return true;
        ag_suggestion_offer(&guess, ag_str_of(ag_finding_kind_type.names[i]));
    }
    budget->first = AG_MEASURE_FINDINGS;
    return ag_str_is_nocase(name, "any") ||
           refuse(budget, "names no kind of finding", ag_suggestion_hint(&guess, "", arena), err);
}

static bool parse_limit(ag_budget *budget, ag_str limit, ag_error *err)
{
    const ag_unit_row *units = row_of(budget)->units;
    bool is_growth = ag_str_starts(limit, "+");
    limit = ag_str_from(limit, is_growth);
    budget->form = ag_str_ends(limit, "%") ? AG_BUDGET_PERCENT : is_growth ? AG_BUDGET_GROWTH : AG_BUDGET_CEILING;
    if (ag_str_is(limit, "0") ||
        ag_amount_parse(limit, budget->form == AG_BUDGET_PERCENT ? percent : units, &budget->amount))
        return true;
    return refuse(budget, "needs a limit such as ",
                  units == ag_time_units   ? ">30%, >+5m or >1.5h"
                  : units == ag_size_units ? ">30%, >+500M or >10G"
                                           : ">30%, >+2 or >12.50",
                  err);
}

static bool parse_budget(ag_budget *budget, ag_arena *arena, ag_error *err)
{
    ag_str limit = budget->text, kind, prefix;
    ag_str_split(&limit, '>', &kind);
    ag_str_split(&kind, ':', &prefix);
    bool is_new = ag_str_is_nocase(prefix, "new");
    if (!kind.ptr || (!is_new && !ag_str_is_nocase(prefix, "finding")))
        return parse_measure(budget, kind.ptr ? budget->text : prefix, arena, err) && parse_limit(budget, limit, err);
    if (!parse_kind(budget, kind, arena, err))
        return false;
    budget->form = is_new ? AG_BUDGET_NEW_FINDING : AG_BUDGET_FINDING;
    if (limit.ptr && (is_new || budget->end - budget->first > 1))
        return refuse(budget, "takes no limit", "", err);
    return !limit.ptr || parse_limit(budget, limit, err);
}

static ag_str without_spaces(ag_str text, ag_arena *arena)
{
    char *kept = ag_arena_alloc(arena, text.len + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!ag_is_one_of(text.ptr[i], " \t\r\n"))
            kept[length++] = text.ptr[i];
    return (ag_str){kept, length};
}

bool ag_budgets_parse(ag_str text, ag_budgets *budgets, ag_arena *arena, ag_error *err)
{
    for (ag_str item; ag_str_split(&text, ',', &item);) {
        ag_budget budget = {without_spaces(item, arena)};
        if (budgets->count == MAX_BUDGETS)
            return ag_fail(err, AG_BAD_REQUEST, "there are more than %d budgets", MAX_BUDGETS);
        if (!parse_budget(&budget, arena, err))
            return false;
        AG_APPEND(arena, *budgets, budget);
    }
    return true;
}

/* ---- judging ---- */

double ag_median_figure(ag_run_figures_list runs, int measure)
{
    size_t known = 0;
    AG_EACH (run, runs)
        known += !isnan(run->values[measure]);
    double median = NAN; /* It is the lowest value that at least half of them do not exceed. */
    AG_EACH (run, runs) {
        size_t not_above = 0;
        AG_EACH (other, runs)
            not_above += other->values[measure] <= run->values[measure];
        if (2 * not_above >= known)
            median = fmin(median, run->values[measure]);
    }
    return median;
}

static const char *amount_text(const measure_row *row, double value, ag_str currency, ag_arena *arena)
{
    if (row->units != no_unit)
        return ag_figure_text(arena, value, row->units == ag_time_units ? AG_UNIT_MILLIS : AG_UNIT_BYTES);
    return ag_arena_printf(arena, "%s%s%.*s", ag_amount_text(arena, value), currency.len ? " " : "", AG_FMT(currency))
        .ptr;
}

static double *boxed(double value, ag_arena *arena)
{
    double *box = isnan(value) ? NULL : AG_ARENA_NEW(arena, double, 1);
    if (box)
        *box = value;
    return box;
}

static double limit_of(const ag_budget *budget, double usual)
{
    const measure_row *row = row_of(budget);
    if (budget->form == AG_BUDGET_CEILING)
        return budget->amount;
    if (budget->form == AG_BUDGET_GROWTH)
        return usual + budget->amount;
    /* A share of next to nothing would fail a run for a few bytes or milliseconds. */
    double noise = row->units == no_unit ? 0 : (double)ag_min_change(row->quantity);
    return usual + fmax(usual * budget->amount / 100, noise);
}

static void check_amount(const ag_budget *budget, double value, double usual, ag_str currency, ag_gate_check *check,
                         ag_arena *arena)
{
    const measure_row *row = row_of(budget);
    double limit = limit_of(budget, usual);
    check->value = boxed(value, arena);
    check->baseline = boxed(usual, arena);
    check->limit = boxed(limit, arena);
    if (isnan(value) || isnan(limit)) {
        check->result = AG_GATE_UNDECIDED;
        check->statement =
            ag_arena_printf(arena, "The %s does not show the %s%s.", isnan(value) ? "run's log" : "baseline",
                            row->label, row->units == no_unit ? ", or no --price applies to it" : "");
        return;
    }
    const char *against = "";
    if (!isnan(usual))
        against = ag_arena_printf(arena, ", against %s in the baseline", amount_text(row, usual, currency, arena)).ptr;
    if (usual > 0)
        against = ag_arena_printf(arena, "%s (%+.0f%%)", against, 100 * (value - usual) / usual).ptr;
    check->result = value > limit ? AG_GATE_BROKEN : AG_GATE_PASSED;
    check->statement =
        ag_arena_printf(arena, "The %s is %s%s. The limit is %s.", row->label, amount_text(row, value, currency, arena),
                        against, amount_text(row, limit, currency, arena));
}

/* A finding that comes and goes is not new, so one run of the baseline with it is enough. */
static void check_findings(const ag_budget *budget, const ag_run_figures *run, ag_run_figures_list baseline,
                           ag_gate_check *check, ag_arena *arena)
{
    ag_str_list found = {0};
    bool is_unsure = false;
    for (int i = budget->first; i < budget->end; i++) {
        double most = baseline.count ? NAN : 0;
        AG_EACH (earlier, baseline)
            most = fmax(most, earlier->values[i]);
        if (run->values[i] > 0 && most == 0)
            AG_APPEND(arena, found, ag_str_of(ag_finding_kind_type.names[i - AG_MEASURE_FINDINGS]));
        else
            is_unsure |= run->values[i] != 0 && !(most > 0);
    }
    const char *which = baseline.count ? " that the baseline lacks" : "";
    check->result = found.count ? AG_GATE_BROKEN : is_unsure ? AG_GATE_UNDECIDED : AG_GATE_PASSED;
    check->statement = found.count
                           ? ag_arena_printf(arena, "The run has findings%s: %s.", which, ag_list_text(arena, found))
                       : is_unsure ? AG_STR("A log lacks some of its events, so findings may be missing.")
                                   : ag_arena_printf(arena, "The run has no such finding%s.", which);
}

ag_gate_check ag_budget_check(const ag_budget *budget, const ag_run_figures *run, ag_run_figures_list baseline,
                              ag_str currency, ag_arena *arena)
{
    ag_gate_check check = {budget->text};
    if (!ag_budget_is_relative(budget))
        baseline.count = 0;
    if (budget->form == AG_BUDGET_FINDING || budget->form == AG_BUDGET_NEW_FINDING)
        check_findings(budget, run, baseline, &check, arena);
    else
        check_amount(budget, run->values[budget->first], ag_median_figure(baseline, budget->first), currency, &check,
                     arena);
    return check;
}
