/* Clocks and calendar dates. Times are since 1970, in UTC, and in milliseconds unless a name says otherwise. */
#pragma once

#include "base/str.h"

enum { AG_NANOS_PER_MILLI = 1000000, AG_NANOS_PER_SECOND = 1000000000 };

int64_t ag_now(void);
int64_t ag_now_nanos(void);
int64_t ag_monotonic(void);

/* Writes 2015-02-03T16:42:59.720GMT and returns its length. */
enum { AG_DATE_SIZE = 40 };
size_t ag_date_format(char out[AG_DATE_SIZE], int64_t time);

/* Reads y-M-d, then optionally a time of day and a zone: Z, GMT, PST and the like, -0800, +01:00, GMT+01:00.
 * No zone means UTC. Fields that overflow roll over, as in Java. */
bool ag_date_parse(ag_str text, int64_t *time);
