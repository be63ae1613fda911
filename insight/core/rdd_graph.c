#include "insight/core/rdd_graph.h"

#include "base/json_scan.h"

enum { MAX_SCOPES = 32 };

/* Reads {"id":"3","name":"map","parent":{...}}, and appends the parents first. Returns NULL if it is malformed. */
static const char *scan_scope(const char *at, ag_rdd_scope_list *scopes, ag_arena *arena, int depth)
{
    ag_rdd_scope scope = {0};
    if (*at != '{' || depth == MAX_SCOPES)
        return NULL;
    do {
        ag_str key;
        at = ag_scan_space(at + 1);
        if (*at != '"' || !(at = ag_scan_string(at, arena, &key)) || !(at = ag_scan_colon(at)))
            return NULL;
        if (*at == '"' && (ag_str_is(key, "id") || ag_str_is(key, "name")))
            at = ag_scan_string(at, arena, ag_str_is(key, "id") ? &scope.id : &scope.name);
        else if (*at == '{' && ag_str_is(key, "parent"))
            at = scan_scope(at, scopes, arena, depth + 1);
        else
            at = ag_skip_value(at, MAX_SCOPES);
    } while (at && *(at = ag_scan_space(at)) == ',');
    if (!at || *at != '}')
        return NULL;
    AG_APPEND(arena, *scopes, scope);
    return at + 1;
}

static ag_rdd_scope_list scopes_in(ag_str json, ag_arena *arena)
{
    ag_rdd_scope_list scopes = {0};
    if (!json.len)
        return scopes;
    char *line = memcpy(ag_arena_alloc(arena, json.len + 1 + AG_PADDING), json.ptr, json.len);
    line[json.len] = '\n'; /* The scanner stops at a line feed. */
    return scan_scope(ag_scan_space(line), &scopes, arena, 0) ? scopes : (ag_rdd_scope_list){0};
}

ag_stage_graph ag_read_stage_graph(const ag_app_reader *app, const ag_stage *stage)
{
    ag_reader *reader = app->reader;
    ag_stored_graph stored;
    if (!stage->graph.ptr ||
        !ag_read_encoded(reader, AG_STAGES, &ag_stored_graph_type, stage->graph, &stored, reader->arena))
        return (ag_stage_graph){0};
    ag_stage_graph graph = {stored.parent_ids};
    ag_str call_site = AG_NO_STR;
    AG_EACH (rdd, stored.rdds) {
        call_site = ag_str_or(rdd->call_site, call_site);
        AG_APPEND(reader->arena, graph.rdds,
                  (ag_rdd_node){rdd->id, rdd->name, call_site, scopes_in(rdd->scope, reader->arena), rdd->parent_ids,
                                rdd->is_cached, rdd->is_barrier, rdd->is_indeterminate});
    }
    AG_SORT(graph.rdds, ag_compare_i64s);
    return graph;
}
