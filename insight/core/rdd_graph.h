#pragma once

#include "insight/core/app_reader.h"

/* RDDs by id. Empty if the log has none for the stage. */
ag_stage_graph ag_read_stage_graph(const ag_app_reader *app, const ag_stage *stage);
