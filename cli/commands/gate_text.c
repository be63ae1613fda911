#include "cli/commands/gate_text.h"

#include "cli/commands/compare_text.h"
#include "cli/output.h"
#include "cli/table.h"
#include "insight/text/phrases.h"

static const char *result_text(ag_gate_result result)
{
    return ag_gate_result_type.names[result];
}

static const char *baseline_text(const ag_gate_baseline *baseline, ag_arena *arena)
{
    const char *runs = baseline->kind == AG_BASELINE_PINNED ? "the pinned run"
                       : baseline->runs.count > 1
                           ? ag_arena_printf(arena, "the median of %zu good runs", baseline->runs.count).ptr
                       : baseline->kind == AG_BASELINE_LAST ? "the last good run"
                                                            : "one good run";
    if (!baseline->passed_over.count)
        return ag_arena_printf(arena, "The baseline is %s.", runs).ptr;
    return ag_arena_printf(arena, "The baseline is %s. It leaves out %s that broke a budget too.", runs,
                           ag_count_text(arena, (int64_t)baseline->passed_over.count, "later run"))
        .ptr;
}

static void print_evidence(const ag_gate *gate, size_t limit, ag_arena *arena)
{
    if (gate->comparison)
        ag_print_comparison(gate->comparison, limit, arena);
    else
        ag_print_run("run", &(ag_compared_run){gate->run}, arena);
}

void ag_print_gate(const ag_gate *gate, size_t limit, ag_arena *arena)
{
    ag_text_table table = {arena, "lll"};
    AG_EACH (check, gate->checks) {
        ag_table_cell(&table, "%s", result_text(check->result));
        ag_table_cell(&table, "%.*s", AG_FMT(check->budget));
        ag_table_cell(&table, "%.*s", AG_FMT(check->statement));
    }
    print_evidence(gate, limit, arena);
    ag_print_line("%s", "");
    ag_print_line("Gate: %s", result_text(gate->result));
    ag_table_print(&table);
    if (gate->baseline.runs.count)
        ag_print_line("  %s", baseline_text(&gate->baseline, arena));
}

/* The result is valid UTF-8, with no control character but the line feed. */
static ag_str evidence_text(const ag_gate *gate, size_t limit, ag_arena *arena)
{
    ag_buf printed = {0}, valid = {0};
    ag_print_into(&printed);
    print_evidence(gate, limit, arena);
    ag_print_into(NULL);
    ag_buf_add_utf8(&valid, ag_buf_str(&printed));
    ag_str text = ag_arena_str(arena, ag_buf_str(&valid));
    ag_buf_free(&printed);
    ag_buf_free(&valid);
    return text;
}

/* Both formats read a numeric character reference as plain text. */
static void put_escaped(ag_buf *out, ag_str text, const char *special)
{
    ag_buf printable = {0}, valid = {0};
    ag_buf_add_printable(&printable, text);
    ag_buf_add_utf8(&valid, ag_buf_str(&printable));
    for (ag_str rest = ag_buf_str(&valid); rest.len;) {
        bool is_noncharacter = ag_str_starts(rest, "\xEF\xBF\xBE") || ag_str_starts(rest, "\xEF\xBF\xBF");
        if (is_noncharacter) /* XML has no way to write these two. */
            ag_buf_add_str(out, AG_STR("\xEF\xBF\xBD"));
        else if (ag_is_one_of(*rest.ptr, special))
            ag_buf_printf(out, "&#%d;", *rest.ptr);
        else
            ag_buf_add_char(out, *rest.ptr);
        rest = ag_str_from(rest, is_noncharacter ? 3 : 1);
    }
    ag_buf_free(&printable);
    ag_buf_free(&valid);
}

/* A log's own text stands only in an indented block, which nothing in it can end, and where nothing is a link. */
void ag_gate_markdown(const ag_gate *gate, size_t limit, ag_str page, ag_arena *arena, ag_buf *out)
{
    const char *special = "\\`*_[]<&|~$@#";
    ag_buf_printf(out, "### Gate: %s\n\n| Budget | Result | Why |\n|---|---|---|\n", result_text(gate->result));
    AG_EACH (check, gate->checks) {
        ag_buf_printf(out, "| ");
        put_escaped(out, check->budget, special);
        ag_buf_printf(out, check->result > AG_GATE_PASSED ? " | **%s** | " : " | %s | ", result_text(check->result));
        put_escaped(out, check->statement, special);
        ag_buf_printf(out, " |\n");
    }
    if (gate->baseline.runs.count)
        ag_buf_printf(out, "\n%s\n", baseline_text(&gate->baseline, arena));
    if (page.ptr)
        ag_buf_printf(out, "\n[Open the run](<%.*s>)\n", AG_FMT(page));
    ag_buf_printf(out, "\n<details><summary>%s</summary>\n\n", gate->comparison ? "What changed" : "The run");
    for (ag_str rest = evidence_text(gate, limit, arena), line; ag_str_split(&rest, '\n', &line);)
        ag_buf_printf(out, "%s%.*s\n", line.len ? "    " : "", AG_FMT(line));
    ag_buf_printf(out, "</details>\n");
}

static void put_xml(ag_buf *out, const char *before, ag_str text, const char *after)
{
    ag_buf_add_str(out, ag_str_of(before));
    put_escaped(out, text, "<>&\"");
    ag_buf_add_str(out, ag_str_of(after));
}

void ag_gate_junit(const ag_gate *gate, size_t limit, ag_str page, ag_arena *arena, ag_buf *out)
{
    static const char *const openings[] = {[AG_GATE_SKIPPED] = "<skipped message=\"",
                                           [AG_GATE_UNDECIDED] = "<error message=\"",
                                           [AG_GATE_BROKEN] = "<failure message=\""};
    size_t counts[AG_COUNT(openings)] = {0};
    AG_EACH (check, gate->checks)
        counts[check->result]++;
    ag_str suite = ag_str_or(gate->run.job, gate->run.name); /* CI systems follow a test by its names. */
    put_xml(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"", suite, "\"");
    ag_buf_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
                  gate->checks.count, counts[AG_GATE_BROKEN], counts[AG_GATE_UNDECIDED], counts[AG_GATE_SKIPPED],
                  (double)gate->run.duration / 1000);
    AG_EACH (check, gate->checks) {
        put_xml(out, "    <testcase classname=\"", suite, "\"");
        put_xml(out, " name=\"", check->budget, "\">");
        if (openings[check->result])
            put_xml(out, openings[check->result], check->statement, "\"/>");
        put_xml(out, "<system-out>", check->statement, "</system-out></testcase>\n");
    }
    put_xml(out, "    <system-out>", page, "\n");
    for (ag_str rest = evidence_text(gate, limit, arena), line; ag_str_split(&rest, '\n', &line);)
        put_xml(out, "", line, "\n");
    ag_buf_printf(out, "    </system-out>\n  </testsuite>\n</testsuites>\n");
}
