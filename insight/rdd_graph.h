#pragma once

#include "schemas/graph.h"
#include "store/reader.h"

/* RDDs by id. Empty if the log has none for the stage. */
ag_stage_graph ag_read_stage_graph(ag_reader *reader, int64_t stage);
