#pragma once

#include "insight/core/app_reader.h"

/* The RDDs are sorted by id. The graph is empty if the log has none for the stage. */
ag_stage_graph ag_read_stage_graph(const ag_app_reader *app, const ag_stage *stage);
