/* What everything in this folder looks through. Answers go into the reader's arena, and failures into its error. */
#pragma once

#include "schemas/summary.h"
#include "store/reader.h"

typedef struct {
    ag_reader *reader;
    int64_t clock; /* where unfinished work stops */
} ag_app_reader;

/* Milliseconds since 1970, or of a duration. Either end may be AG_NONE, which leaves it open. */
typedef struct {
    int64_t from, to;
} ag_range;

static inline bool ag_range_is_open(ag_range range)
{
    return range.from == AG_NONE && range.to == AG_NONE;
}

static inline bool ag_range_meets(ag_range range, int64_t start, int64_t end)
{
    return end >= range.from && start <= ag_or(range.to, INT64_MAX);
}

/* Whether a set of an enum's values lets one through. An empty set lets all. */
static inline bool ag_set_admits(uint32_t set, unsigned value)
{
    return !set || (set >> value & 1);
}

enum { AG_MAX_EXCERPT = 500 }; /* bytes of a text that is shown among many */

ag_str ag_headline(ag_str text); /* its first line, cut to that length */

ag_str ag_error_line(ag_str error); /* its headline, or its Python exception's */

/* Of as much of the line as fits. Errors that differ only in ids, ports or sizes are then alike. */
ag_str ag_without_digits(ag_str line, char room[AG_MAX_EXCERPT]);

int64_t ag_id_in(ag_str text); /* AG_NONE unless all of it is a number */

/* For qsort, on structs that begin with an executor's id: 9 comes before 10. */
int ag_compare_executor_ids(const void *left, const void *right);

/* A zero for each of an enum's names, in its order. */
ag_i64_map ag_counts_by(const ag_type *choices, ag_arena *arena);
