#pragma once

#include "insight/lens.h"

/* RDDs by id. Empty if the log has none for the stage. */
ag_stage_graph ag_read_stage_graph(const ag_lens *lens, const ag_stage *stage);
