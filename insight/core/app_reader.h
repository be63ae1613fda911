/* A store's reader with a clock, and helpers that all of insight/ shares. Results go into the reader's arena, and
 * failures into its error. */
#pragma once

#include "schemas/summary.h"
#include "store/reader.h"

typedef struct {
    ag_reader *reader;
    int64_t clock; /* Unfinished work is measured up to this time. */
} ag_app_reader;

/* A range of times or of durations, in milliseconds. Either end may be AG_NONE, which leaves it open. */
typedef struct {
    int64_t from, to;
} ag_range;

static inline bool ag_range_is_open(ag_range range)
{
    return range.from == AG_NONE && range.to == AG_NONE;
}

static inline bool ag_range_overlaps(ag_range range, int64_t start, int64_t end)
{
    return end >= range.from && start <= ag_or(range.to, INT64_MAX);
}

/* The set has a bit for each of an enum's values. An empty set allows every value. */
static inline bool ag_set_allows(uint32_t set, unsigned value)
{
    return !set || (set >> value & 1);
}

enum { AG_MAX_EXCERPT = 500 }; /* A text in a list is cut to this many bytes. */

ag_str ag_headline(ag_str text);    /* Gives the first line, cut to AG_MAX_EXCERPT. */
ag_str ag_error_line(ag_str error); /* Does the same, but gives a Python traceback's exception. */

int64_t ag_parse_id(ag_str text); /* Gives AG_NONE unless the whole text is a number. */

/* Compares structs that begin with an executor's id, so that 9 sorts before 10. */
int ag_compare_executor_ids(const void *left, const void *right);

/* Makes a map with a zero for each of an enum's names, indexed by the enum's values. */
ag_i64_map ag_zero_counts(const ag_type *choices, ag_arena *arena);
