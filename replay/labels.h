/* A run's labels: those of its settings that decide its team and its prices. The listing keeps them with the head.
 *
 * A label is named "queue", "namespace", "tag", "tag.NAME", or by the key of any of Spark's settings. */
#pragma once

#include "schemas/replay.h"

extern const char *const ag_usual_labels[]; /* It ends with NULL. */

bool ag_is_label_name(ag_str name);

/* Adds a label to those that are kept. Call it before a thread starts. */
void ag_keep_label(ag_str name);

/* It is 0 unless labels beyond the usual ones are kept, so that a listing made without them is not used. */
uint64_t ag_label_fingerprint(void);

/* Gives a line of NAME=VALUE for each kept label that the run has. */
ag_str ag_labels_of(ag_text_map spark_properties, ag_arena *arena);

/* The result is absent if the run did not have that label. */
ag_str ag_label_value(ag_str labels, ag_str name);
