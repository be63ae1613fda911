/* A number with a unit, such as 512M or 30s. A unit may be in either case. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name;
    int64_t factor;
} ag_unit_row;

/* These give bytes and milliseconds. Only a size may lack its unit. A table ends with a zeroed row. */
extern const ag_unit_row ag_size_units[], ag_time_units[];

/* Both take the whole text, which has no sign. */
bool ag_whole_amount_parse(ag_str text, const ag_unit_row *units, int64_t *value);
bool ag_amount_parse(ag_str text, const ag_unit_row *units, double *value); /* It also takes 1.5h. */
