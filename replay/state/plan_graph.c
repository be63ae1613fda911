#include "replay/state/plan_graph.h"

#include "base/map.h"

typedef struct {
    ag_plan_graph graph;
    ag_arena *arena;
    ag_map shapes;   /* by a plan's address, once computed */
    ag_map reusable; /* node ids, by shape */
    ag_map edges_from_reusable;
} builder;

#define IS(text, literal) ag_str_eq(text, AG_STR(literal))

ag_metric_kind ag_metric_kind_of(ag_str type)
{
#define RETURN_IF_NAMED(kind, name) \
    if (IS(type, name))             \
        return kind;
    AG_METRIC_KIND_VALUES(RETURN_IF_NAMED)
    if (!ag_str_starts(type, "v2Custom_"))
        return AG_METRIC_SUM;
    return ag_str_ends(type, ".PythonCustomMetric") ? AG_METRIC_PYTHON_SIZE
                                                    : AG_METRIC_CUSTOM; /* the one class that Spark ships */
}

/* Spark takes two plans for one if their names, descriptions and children agree. */
static int64_t shape_of(builder *b, const ag_plan_info *plan)
{
    const ag_map_entry *known = ag_map_find_id(&b->shapes, (intptr_t)plan);
    if (known)
        return known->number;
    uint64_t hash = ag_stable_hash(plan->description, ag_stable_hash(plan->name, 0));
    AG_EACH (child, plan->children)
        hash = ag_stable_hash((ag_str){(const char *)&(int64_t){shape_of(b, child)}, sizeof(int64_t)}, hash);
    return ag_map_put_id(&b->shapes, (intptr_t)plan)->number = (int64_t)hash;
}

static int64_t reusable_node(builder *b, const ag_plan_info *plan)
{
    const ag_map_entry *entry = b->reusable.count ? ag_map_find_id(&b->reusable, shape_of(b, plan)) : NULL;
    return entry ? entry->number : AG_NONE;
}

static void add_edge(builder *b, int64_t from, int64_t to)
{
    if (to != AG_NONE)
        AG_APPEND(b->arena, b->graph.edges, (ag_plan_edge){from, to});
}

static bool is_new_edge(builder *b, int64_t from, int64_t to)
{
    return !ag_map_put_id(&b->edges_from_reusable, from << 32 | (uint32_t)to)->number++;
}

/* A description cuts each of a scan's values to 100 characters. */
static ag_text_map cut_values(builder *b, const ag_plan_info *plan)
{
    enum { SHORTEST_CUT = 100, LONGEST_KEPT = 4096 };
    ag_text_map kept = {0};
    AG_EACH (entry, plan->metadata)
        if (entry->value.len > SHORTEST_CUT && entry->value.len <= LONGEST_KEPT &&
            (IS(entry->key, "Location") || IS(entry->key, "ReadSchema") || ag_str_ends(entry->key, "Filters")))
            AG_APPEND(b->arena, kept, *entry);
    return kept;
}

static int64_t add_node(builder *b, const ag_plan_info *plan, int64_t cluster)
{
    ag_plan_metric_list metrics = {ag_arena_take(b->arena, plan->metrics.count * sizeof *metrics.items), 0};
    AG_EACH (metric, plan->metrics)
        metrics.items[metrics.count++] =
            (ag_plan_metric){metric->name, metric->accumulator, ag_metric_kind_of(metric->type)};
    AG_APPEND(b->arena, b->graph.nodes,
              (ag_plan_node){plan->name, plan->description, cut_values(b, plan), cluster, metrics});
    return (int64_t)b->graph.nodes.count - 1;
}

static void visit(builder *b, const ag_plan_info *plan, int64_t parent, int64_t cluster);

/* The operators that get no node of their own, or a special one. Returns false for any other. */
static bool visit_wrapper(builder *b, const ag_plan_info *plan, int64_t parent, int64_t cluster)
{
    ag_str name = plan->name;
    const ag_plan_info *child = plan->children.items;
    bool is_stage = IS(name, "ShuffleQueryStage") || IS(name, "BroadcastQueryStage");
    int64_t reused = is_stage || IS(name, "ReusedExchange") ? reusable_node(b, child) : AG_NONE;
    if (reused != AG_NONE)
        add_edge(b, reused, parent);
    else if (ag_str_starts(name, "WholeStageCodegen"))
        visit(b, child, parent, add_node(b, plan, AG_NONE));
    else if (is_stage || IS(name, "InputAdapter") || IS(name, "TableCacheQueryStage") || IS(name, "ResultQueryStage"))
        visit(b, child, parent, AG_NONE);
    else if (IS(name, "ReusedSubquery"))
        visit(b, child, parent, cluster);
    else
        return false;
    return true;
}

static void visit(builder *b, const ag_plan_info *plan, int64_t parent, int64_t cluster)
{
    if (plan->children.count && visit_wrapper(b, plan, parent, cluster))
        return;
    bool is_subquery = IS(plan->name, "Subquery");
    int64_t node = is_subquery ? reusable_node(b, plan) : AG_NONE;
    if (node != AG_NONE) {
        if (is_new_edge(b, node, parent))
            add_edge(b, node, parent);
        return;
    }
    if (is_subquery)
        cluster = AG_NONE;
    node = add_node(b, plan, cluster);
    add_edge(b, node, parent);
    if (is_subquery)
        is_new_edge(b, node, parent);
    if (is_subquery || ag_str_find(plan->name, AG_STR("Exchange"))) {
        int64_t shape = shape_of(b, plan);
        ag_map_put_id(&b->reusable, shape)->number = node;
    }
    AG_EACH (child, plan->children)
        visit(b, child, node, cluster);
}

ag_plan_graph ag_plan_graph_of(const ag_plan_info *plan, ag_arena *arena)
{
    builder b = {.arena = arena};
    visit(&b, plan, AG_NONE, AG_NONE);
    ag_map_free(&b.shapes);
    ag_map_free(&b.reusable);
    ag_map_free(&b.edges_from_reusable);
    return b.graph;
}
