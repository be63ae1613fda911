/* A run's Spark settings. */
#pragma once

#include "store/reader.h"

/* It leaves out the rest of the environment, whose masking would cost more than a small log's replay. All readers of
 * the store share the result. */
ag_text_map ag_spark_settings(ag_reader *reader);

bool ag_is_databricks(ag_text_map settings);

/* Parses a heap size as Spark does, in MiB unless it has a suffix. Gives Spark's default if unset, and 0 if invalid. */
double ag_heap_bytes(ag_str setting);

/* Parses a size that is in bytes unless it has a suffix. Gives 0 if it is unset or invalid. */
double ag_parse_bytes(ag_str setting);

/* These give `otherwise` for a value that is unset, negative or invalid. A time without a unit is in seconds. */
double ag_parse_amount(ag_str setting, double otherwise);
double ag_parse_millis(ag_str setting, double otherwise);
