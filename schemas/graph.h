/* The RDDs of a stage, and the operations that made them. */
#pragma once

#include "schemas/schema.h"

/* ---- as stored ---- */

/* `scope` is the log's JSON text. A call site is absent if it is that of the RDD before. */
#define AG_STORED_RDD_FIELDS(X)                    \
    X(id, "id", i64, AG_DELTA)                     \
    X(name, "name", str, 0)                        \
    X(scope, "scope", str, 0)                      \
    X(call_site, "callSite", str, 0)               \
    X(parent_ids, "parentIds", i64_list, AG_DELTA) \
    X(is_cached, "cached", flag, 0)                \
    X(is_barrier, "barrier", flag, 0)              \
    X(is_indeterminate, "indeterminate", flag, 0)
AG_DECLARE(stored_rdd, AG_STORED_RDD_FIELDS);

#define AG_STORED_GRAPH_FIELDS(X)           \
    X(parent_ids, "parentIds", i64_list, 0) \
    X(rdds, "rdds", stored_rdd_list, 0)
AG_DECLARE(stored_graph, AG_STORED_GRAPH_FIELDS);

/* ---- as shown ---- */

#define AG_RDD_SCOPE_FIELDS(X) \
    X(id, "id", str, 0)        \
    X(name, "name", str, 0)
AG_DECLARE(rdd_scope, AG_RDD_SCOPE_FIELDS);

/* `scopes` are the operations around it, outermost first. A parent may be in another stage. */
#define AG_RDD_NODE_FIELDS(X)               \
    X(id, "rddId", i64, 0)                  \
    X(name, "name", str, 0)                 \
    X(call_site, "callSite", str, 0)        \
    X(scopes, "scopes", rdd_scope_list, 0)  \
    X(parent_ids, "parentIds", i64_list, 0) \
    X(is_cached, "cached", flag, 0)         \
    X(is_barrier, "barrier", flag, 0)       \
    X(is_indeterminate, "indeterminate", flag, 0)
AG_DECLARE(rdd_node, AG_RDD_NODE_FIELDS);

#define AG_STAGE_GRAPH_FIELDS(X)                 \
    X(parent_ids, "parentStageIds", i64_list, 0) \
    X(rdds, "rdds", rdd_node_list, 0)
AG_DECLARE(stage_graph, AG_STAGE_GRAPH_FIELDS);
