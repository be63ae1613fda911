/* The two commonest answers: one stored record, and a run of them. */
#pragma once

#include "server/api/route.h"

/* Reads the record whose key is the route's first number, or refuses with `unknown` followed by that number. */
bool ag_read_by_id(ag_request *request, ag_table table, void *record, const char *unknown);

/* Prints a record, or declines to. */
typedef void ag_record_printer(ag_request *request, void *record, void *context);

/* Prints an array of up to `length` records of the scan (negative: all), and ends the scan. Without a printer, each is
 * printed as it is stored. */
bool ag_print_scan(ag_request *request, ag_scan *scan, int64_t length, ag_record_printer *print, void *context);

/* Whether a set from ag_param_set lets a value through. */
static inline bool ag_set_admits(uint32_t set, unsigned value)
{
    return !set || (set >> value & 1);
}
