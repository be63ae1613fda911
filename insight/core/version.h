/* Which Spark wrote a log. */
#pragma once

#include "schemas/replay.h"

typedef struct {
    int64_t major, minor; /* Each is AG_NONE if the text does not have it. */
} ag_spark_version;

ag_spark_version ag_parse_spark_version(ag_str text);

/* This is false if the log does not say. */
bool ag_is_spark_at_least(const ag_log_head *head, ag_spark_version wanted);
