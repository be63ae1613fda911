/* Finds scans and writes of small files, and scans that read far more than a filter then keeps. */
#include "insight/findings/files.h"
#include "insight/findings/plan_check.h"
#include "insight/findings/settings.h"
#include "insight/plan/metrics.h"
#include "insight/plan/text.h"

enum { MAX_COLUMNS = 20 };

static const char *place_of(ag_draft *draft, const ag_plan_check *in, const ag_operator *op, const char *access)
{
    const char *table = ag_table_text(draft, in->plan, op), *query = AG_PHRASE(draft, "query %" PRId64, in->query->id);
    return table ? AG_PHRASE(draft, "%s, which %s %s", query, access, table) : query;
}

static void check_small_files(const ag_plan_check *in, const ag_operator *scan, const ag_stage_stats *stage)
{
    double files = (double)ag_or(scan->work.files, 0);
    double bytes =
        (double)ag_or(scan->work.bytes, stage ? stage->input_bytes : 0); /* Spark 2 does not report the size. */
    if (!ag_are_small_files(files, bytes))
        return;
    ag_cost cost = ag_cost_sum(ag_claim_time(in, stage, ag_needless_file_time(files, bytes)),
                               ag_cost_in_driver(in, ag_named_total(in->plan, scan, "metadata time")));
    ag_draft *draft = ag_report_operator(in, AG_FINDING_SMALL_FILES_READ, scan, cost);
    if (draft)
        ag_describe_small_reads(draft, place_of(draft, in, scan, "reads"), files, bytes);
}

/* Finds a literal such as 2024-05-17. */
static bool has_date(ag_str text)
{
    static const char form[] = "0000-00-00";
    size_t matched = 0;
    for (size_t i = 0; i < text.len && form[matched]; i++) {
        bool fits = form[matched] == '0' ? ag_is_digit(text.ptr[i]) : text.ptr[i] == '-';
        matched = fits ? matched + 1 : ag_is_digit(text.ptr[i]);
    }
    return !form[matched];
}

static bool is_date_column(ag_str name)
{
    static const char *const parts[] = {"date", "day", "month", "year", "hour"};
    for (size_t i = 0; i < AG_COUNT(parts); i++)
        if (ag_str_contains_nocase(name, ag_str_of(parts[i])))
            return true;
    return ag_str_is_nocase(name, "dt") || ag_str_is_nocase(name, "ds");
}

/* A filter on any other column cannot be helped by the table's partitions. */
static ag_str column_to_prune_by(const ag_operator *scan, const ag_operator *filter)
{
    const ag_operator_facts *facts = &scan->facts;
    if (!facts->partition_filters.items || facts->partition_filters.count ||
        (double)scan->work.partitions_read < ag_threshold.many_partitions)
        return AG_NO_STR;
    for (size_t i = 0; i < AG_MIN(facts->partition_columns.count, (size_t)MAX_COLUMNS); i++) {
        ag_str column = facts->partition_columns.items[i];
        if (ag_mentions(filter->facts.condition, column) ||
            (is_date_column(column) && has_date(filter->facts.condition)))
            return column;
    }
    return AG_NO_STR;
}

/* A source is given only plain comparisons of a column. Between two columns, or for a pattern, there is no such form.
 */
static bool hides_its_column(const ag_operator *scan, const ag_operator *filter)
{
    ag_str format = scan->facts.dataset.format, condition = filter->facts.condition;
    bool can_skip = ag_str_is(format, "jdbc") || ag_str_is(format, "parquet") || ag_str_is(format, "orc") ||
                    ag_str_is(format, "delta");
    if (!can_skip || !scan->facts.pushed_filters.items || (double)scan->work.rows_out < ag_threshold.scanned_rows)
        return false;
    AG_EACH (pushed, scan->facts.pushed_filters)
        if (!ag_str_find(*pushed, AG_STR("IsNotNull(")))
            return false;
    static const char *const wrappers[] = {"cast",       "UDF",   "year",      "to_date", "date_format",
                                           "date_trunc", "trunc", "substring", "substr",  "from_unixtime"};
    for (size_t i = 0; i < AG_COUNT(wrappers); i++)
        if (ag_mentions(condition, ag_str_of(wrappers[i])))
            return true;
    return false;
}

static void check_filter(const ag_plan_check *in, const ag_operator *scan, const ag_stage_stats *stage)
{
    const ag_operator *filter = ag_filter_above(in->plan, scan);
    double rows = (double)scan->work.rows_out;
    if (!filter || rows <= 0 || filter->work.rows_out < 0 ||
        (double)filter->work.rows_out > ag_threshold.kept_rows * rows)
        return;
    ag_str column = column_to_prune_by(scan, filter);
    if (!column.ptr && !hides_its_column(scan, filter))
        return;
    double kept = (double)filter->work.rows_out / rows, time = 0;
    for (const ag_operator *op = scan; op != filter; op = &in->plan->items[op->parent])
        time += op->work.own_time;
    ag_cost cost = ag_claim_time(in, stage, (time + filter->work.own_time) * (1 - kept));
    ag_draft *draft =
        ag_report_operator(in, column.ptr ? AG_FINDING_NO_PRUNING : AG_FINDING_UNPUSHED_FILTER, scan, cost);
    if (!draft)
        return;
    const char *read = ag_add_count(draft, "rows read", rows, "row"),
               *condition = ag_short_name(draft, filter->facts.condition);
    const char *whole =
        column.ptr ? AG_PHRASE(draft, " from all %s",
                               ag_add_count(draft, "partitions read", (double)scan->work.partitions_read, "partition"))
                   : "";
    AG_DESCRIBE(draft, "In %s, the scan gave %s%s, and the filter %s then kept %s.", place_of(draft, in, scan, "reads"),
                read, whole, condition,
                ag_add_figure(draft, "rows kept", (double)filter->work.rows_out, AG_UNIT_COUNT));
    if (column.ptr)
        AG_ADVISE(
            draft, "Add %s, so that Spark skips the other partitions.",
            ag_propose_code(draft, NULL, "a filter on the partition column %s alone", ag_short_name(draft, column)));
    else
        AG_ADVISE(draft, "A function or a cast around the column keeps the filter from the source. Write it as %s%s.",
                  ag_propose_code(draft, condition, "a comparison of the bare column with values of its own type"),
                  ag_str_is(scan->facts.dataset.format, "jdbc")
                      ? ""
                      : "; files can then be skipped if they are sorted by that column");
    ag_link_operator(draft, in->plan, filter);
}

void ag_check_scan(const ag_plan_check *in, const ag_operator *scan)
{
    const ag_stage_stats *stage = ag_stage_of_operator(in, scan);
    check_filter(in, scan, stage);
    check_small_files(in, scan, stage);
}

void ag_check_write(const ag_plan_check *in, const ag_operator *write)
{
    double files = (double)ag_or(write->work.files, 0), bytes = (double)ag_or(write->work.bytes, 0);
    if (!ag_are_small_files(files, bytes))
        return;
    ag_cost cost = ag_cost_sum(ag_claim_time(in, ag_stage_of_operator(in, write), ag_needless_file_time(files, bytes)),
                               ag_cost_in_driver(in, ag_named_total(in->plan, write, "job commit time")));
    ag_draft *draft = ag_report_operator(in, AG_FINDING_SMALL_FILES_WRITTEN, write, cost);
    if (draft)
        ag_describe_small_writes(draft, place_of(draft, in, write, "writes"), files, bytes);
}
