/* Makes the model of a run from its store. */
#pragma once

#include "insight/findings/model.h"

/* Reads the tasks of at most so many of the longest stages. The tasks of any other are taken to be equal. */
ag_model ag_read_model(const ag_run_stats *stats, size_t stages_to_read, ag_arena *arena);
