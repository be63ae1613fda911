#include "schemas/graph.h"

AG_DEFINE(stored_rdd, NULL, AG_STORED_RDD_FIELDS);
AG_DEFINE(stored_graph, NULL, AG_STORED_GRAPH_FIELDS);
AG_DEFINE(rdd_scope, "RddScope", AG_RDD_SCOPE_FIELDS);
AG_DEFINE(rdd_node, "RddNode", AG_RDD_NODE_FIELDS);
AG_DEFINE(stage_graph, "StageGraph", AG_STAGE_GRAPH_FIELDS);
