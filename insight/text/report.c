#include "insight/text/report.h"

#include <inttypes.h>
#include <math.h>

#include "insight/core/call_site.h"
#include "insight/core/items.h"
#include "insight/plan/times.h"
#include "insight/text/diagnosis_text.h"
#include "insight/text/figures.h"

enum { SHOWN_STAGES = 20, SHOWN_QUERIES = 10, SHOWN_OPERATORS = 500, DEEPEST_INDENT = 30 };

static const char HEAD[] =
    "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>:root{color-scheme:light dark;font:14px/1.45 system-ui,sans-serif}"
    "body{max-width:1100px;margin:2em auto;padding:0 1em;overflow-wrap:anywhere}pre{white-space:pre-wrap}"
    "table{width:100%;border-spacing:0}td,th{padding:3px 8px;text-align:left;vertical-align:top;"
    "border-bottom:1px solid #8884}td+td,th+th{text-align:right;white-space:nowrap}small{display:block}"
    "summary{margin:.6em 0;cursor:pointer}</style>\n";

typedef struct {
    const ag_app_reader *app;
    ag_arena *arena;
    ag_buf *out;
} page;

static void put_text(page *p, ag_str text)
{
    ag_buf escaped = {0};
    for (size_t i = 0; i < text.len; i++)
        if (ag_is_one_of(text.ptr[i], "<>&\"'"))
            ag_buf_printf(&escaped, "&#%d;", text.ptr[i]);
        else
            ag_buf_add_char(&escaped, text.ptr[i]);
    ag_buf_add_utf8(p->out, ag_buf_str(&escaped));
    ag_buf_free(&escaped);
}

static void put_element(page *p, const char *tag, ag_str text)
{
    ag_buf_printf(p->out, "<%s>", tag);
    put_text(p, text);
    ag_buf_printf(p->out, "</%s>\n", tag);
}

static void put_figure(page *p, int64_t value, ag_figure_unit unit)
{
    put_element(p, "td", ag_str_of(value == AG_NONE ? "" : ag_figure_text(p->arena, (double)value, unit)));
}

static void put_tables(page *p, ag_table_use_list tables)
{
    if (!tables.count)
        return;
    ag_buf_printf(p->out, "<h2>Tables and paths</h2><table><tr><th>Name<th>Access<th>Rows<th>Size<th>Files");
    AG_EACH (use, tables) {
        ag_buf_printf(p->out, "<tr>");
        put_element(p, "td", use->name);
        put_element(p, "td", ag_str_of(ag_table_access_type.names[use->access]));
        put_figure(p, use->rows, AG_UNIT_COUNT);
        put_figure(p, use->bytes, AG_UNIT_BYTES);
        put_figure(p, use->files, AG_UNIT_COUNT);
    }
    ag_buf_printf(p->out, "</table>\n");
}

typedef struct {
    int64_t rank, id, attempt; /* The rank is the time, negated so that the longest sorts first. */
} ranked;

typedef AG_VEC(ranked) ranking;

static void rank_item(const ag_item_record *record, const ag_item *item, void *context)
{
    (void)record;
    int64_t time = item->work.task_time > 0 ? item->work.task_time : ag_or(item->span.duration, 0);
    if (time > 0)
        AG_PUSH(*(ranking *)context, (ranked){-time, item->id, item->attempt});
}

static ranking longest(page *p, const ag_item_kind *kind, size_t count)
{
    ranking all = {0};
    ag_items_visit(p->app, kind, AG_NUMBERS_ONLY, rank_item, &all);
    AG_SORT(all, ag_compare_i64s);
    all.count = AG_MIN(all.count, count);
    return all;
}

static void put_stages(page *p)
{
    ranking stages = longest(p, &ag_stage_items, SHOWN_STAGES);
    ag_buf_printf(p->out, "<h2>Costliest stages</h2><table><tr><th>Stage<th>Duration<th>Task time<th>Tasks<th>Failed"
                          "<th>Input<th>Shuffle read<th>Spilled");
    AG_EACH (one, stages) {
        ag_item_record record;
        if (!ag_item_read(p->app, &ag_stage_items, one->id, one->attempt, &record))
            continue;
        ag_item item = ag_stage_items.item_of(p->app, &record);
        ag_str site = ag_stage_call_site(p->app->reader, &record.stage);
        ag_buf_printf(p->out, "<tr>");
        put_element(p, "td",
                    ag_arena_printf(p->arena, "%" PRId64 ".%" PRId64 ": %.*s", one->id, one->attempt, AG_FMT(site)));
        put_figure(p, item.span.duration, AG_UNIT_MILLIS);
        put_figure(p, item.work.task_time, AG_UNIT_MILLIS);
        put_figure(p, record.stage.tasks, AG_UNIT_COUNT);
        put_figure(p, item.work.tasks.failed, AG_UNIT_COUNT);
        put_figure(p, item.work.input_bytes, AG_UNIT_BYTES);
        put_figure(p, item.work.read_bytes, AG_UNIT_BYTES);
        put_figure(p, item.work.disk_spilled, AG_UNIT_BYTES);
    }
    ag_buf_printf(p->out, "</table>\n");
    free(stages.items);
}

/* Operators are numbered so that each comes before its inputs, which are indented under it. */
static void put_plan(page *p, const ag_plan *plan)
{
    int *depths = AG_ARENA_NEW(p->arena, int, plan->count);
    ag_buf_printf(p->out, "<table><tr><th>Operator<th>Rows out<th>Own time<th>Timing");
    for (size_t id = 0; id < AG_MIN(plan->count, (size_t)SHOWN_OPERATORS); id++) {
        const ag_operator *op = &plan->items[id];
        depths[id] = op->parent == AG_NONE ? 0 : depths[op->parent] + 1;
        if (op->facts.kind == AG_OP_WRAPPER && op->work.own_time < 1)
            continue;
        ag_buf_printf(p->out, "<tr><td style=\"padding-left:%dpx\">", 8 + 10 * AG_MIN(depths[id], DEEPEST_INDENT));
        put_element(p, "b", ag_arena_printf(p->arena, "%zu. %.*s", id, AG_FMT(ag_headline(op->node->name))));
        if (!ag_str_eq(op->node->description, op->node->name))
            put_element(p, "small", ag_headline(op->node->description));
        put_figure(p, op->work.rows_out, AG_UNIT_COUNT);
        put_figure(p, op->work.own_time ? llround(fmin(op->work.own_time, 0x1p62)) : AG_NONE, AG_UNIT_MILLIS);
        put_element(p, "td", ag_str_of(!op->work.own_time ? "" : op->work.is_measured ? "measured" : "apportioned"));
    }
    ag_buf_printf(p->out, "</table>\n");
    if (plan->count > SHOWN_OPERATORS)
        ag_buf_printf(p->out, "<p>These are the first %d of %zu operators.</p>\n", SHOWN_OPERATORS, plan->count);
}

static void put_queries(page *p)
{
    ranking queries = longest(p, &ag_sql_items, SHOWN_QUERIES);
    if (queries.count)
        ag_buf_printf(p->out, "<h2>Longest queries</h2>\n");
    AG_EACH (one, queries) {
        ag_plan plan = ag_explain_plan(p->app->reader, one->id);
        ag_assign_times(&plan, ag_read_stage_time, p->app, p->arena);
        ag_str site = ag_query_call_site(p->app->reader, one->id);
        ag_buf_printf(p->out, one == queries.items ? "<details open>" : "<details>");
        put_element(p, "summary",
                    ag_arena_printf(p->arena, "Query %" PRId64 ", %s: %.*s", one->id,
                                    ag_figure_text(p->arena, -(double)one->rank, AG_UNIT_MILLIS), AG_FMT(site)));
        put_plan(p, &plan);
        ag_buf_printf(p->out, "</details>\n");
    }
    free(queries.items);
}

void ag_print_report(const ag_app_reader *app, const ag_diagnosis *diagnosis, ag_buf *out)
{
    page p = {app, app->reader->arena, out};
    ag_buf text = {0};
    ag_print_diagnosis(diagnosis, p.arena, &text);
    ag_buf_add_str(out, ag_str_of(HEAD));
    put_element(&p, "title", diagnosis->name);
    put_element(&p, "h1", diagnosis->name);
    put_element(&p, "pre", ag_buf_str(&text));
    ag_buf_free(&text);
    put_tables(&p, diagnosis->findings.tables);
    put_stages(&p);
    put_queries(&p);
}
