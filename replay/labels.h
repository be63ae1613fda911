/* A run's labels: those of its settings that decide its team and its prices. The listing keeps them with the head. */
#pragma once

#include "schemas/replay.h"

/* Adds a setting to those that are kept. Call it before a thread starts. The key must outlive the process's work. */
void ag_keep_label(ag_str key);

/* It differs when other settings are kept, so that a listing made without them is not used. */
uint64_t ag_label_fingerprint(void);

/* Gives a line of KEY=VALUE for each kept setting that the run has. */
ag_str ag_labels_of(ag_text_map spark_properties, ag_arena *arena);

/* The result is absent if the run did not have that setting. */
ag_str ag_label_value(ag_str labels, ag_str key);
