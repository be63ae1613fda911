/* The settings that ask a run's cluster manager for a size. */
#pragma once

#include "insight/whatif/predictor.h"

/* Gives none where the size is not Spark's to set, as on Databricks. The texts are in the reader's arena. */
ag_text_map ag_size_settings(const ag_predictor *predictor, ag_cluster_size size);
