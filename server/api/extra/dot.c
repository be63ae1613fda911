/* An SQL plan in Graphviz's language. */
#include <inttypes.h>

#include "server/api/common.h"
#include "server/api/spark/sql.h"

static void add_escaped(ag_buf *out, ag_str text)
{
    ag_buf escaped = {0};
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '"' || c == '\\' || c == '\n')
            ag_buf_add_char(&escaped, '\\');
        ag_buf_add_char(&escaped, (char)(c == '\n' ? 'n' : (unsigned char)c < ' ' ? ' ' : c));
    }
    ag_buf_add_utf8(out, ag_buf_str(&escaped));
    ag_buf_free(&escaped);
}

static void add_attributes(ag_buf *out, const ag_shown_node *node, ag_str description)
{
    ag_buf_printf(out, "label=\"");
    add_escaped(out, node->name);
    AG_EACH (metric, node->metrics) {
        ag_buf_printf(out, "\\n");
        add_escaped(out, metric->name);
        ag_buf_printf(out, ": ");
        add_escaped(out, metric->value);
    }
    ag_buf_printf(out, "\" tooltip=\"");
    add_escaped(out, description);
    ag_buf_add_char(out, '"');
}

static bool show_plan(ag_request *request)
{
    ag_item_record record;
    if (!ag_read_path_item(request, &ag_sql_items, &record))
        return false;
    ag_measured_plan plan = ag_read_plan(&request->reader, request->ids[0]);
    ag_plan_node_list nodes = plan.graph.nodes;
    ag_shown_node_list shown = ag_show_nodes(&plan, &request->arena);
    bool *is_cluster = AG_ARENA_NEW(&request->arena, bool, nodes.count);
    AG_EACH (node, nodes)
        if (node->cluster != AG_NONE)
            is_cluster[node->cluster] = true;

    ag_buf *out = &request->json.out;
    ag_buf_printf(out, "digraph plan {\n  node [shape=box];\n");
    for (size_t id = 0; id < nodes.count; id++) {
        const ag_plan_node *node = &nodes.items[id];
        ag_buf_printf(out, is_cluster[id] ? "  subgraph cluster%zu { graph [" : "  %zu [", id);
        add_attributes(out, &shown.items[nodes.count - 1 - id], node->description);
        ag_buf_printf(out, is_cluster[id] ? "]; }\n" : "];\n");
        if (node->cluster != AG_NONE && !is_cluster[id]) /* a subgraph that is named again goes on */
            ag_buf_printf(out, "  subgraph cluster%" PRId64 " { %zu; }\n", node->cluster, id);
    }
    AG_EACH (edge, plan.graph.edges)
        ag_buf_printf(out, "  %" PRId64 " -> %" PRId64 ";\n", edge->from, edge->to);
    ag_buf_printf(out, "}\n");
    return true;
}

const ag_route ag_dot_routes[] = {
    {"sql/{executionId:number}/dot", AG_SCOPE_STORE, AG_VIEWERS, show_plan, NULL,
     "An SQL execution's plan and metrics, for Graphviz", .media_type = "text/vnd.graphviz;charset=utf-8"},
    {0},
};
