/* The commonest answers: one stored record, and a page of them. */
#pragma once

#include "insight/core/app_reader.h"
#include "server/core/route.h"
#include "store/indexes.h"

#define AG_PAGE_PARAMS(length)                                            \
    {"offset", AG_PARAM_COUNT, "0", "How many to skip"},                  \
    {                                                                     \
        "length", AG_PARAM_LENGTH, length, "How many to give; -1 for all" \
    }

/* Reads the record whose key is the route's first number, or refuses with `unknown` followed by that number. */
bool ag_read_by_id(ag_request *request, ag_table table, void *record, const char *unknown);

/* Prints a record, unless a filter leaves it out. */
typedef void ag_record_printer(ag_request *request, void *record, void *context);

/* Prints an array of up to `length` records of the scan (negative: all), and ends the scan. Without a printer, each is
 * printed as it is stored. */
bool ag_print_scan(ag_request *request, ag_scan *scan, int64_t length, ag_record_printer *print, void *context);

/* Prints the page that the route's AG_PAGE_PARAMS ask for, of the sessions, operations or runs that pass the filter. */
bool ag_print_in_start_order(ag_request *request, ag_subject subject, ag_filter filter,
                             void (*print)(ag_request *request, ag_subject subject, int64_t number));
