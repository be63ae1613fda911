/* What the resources that are computed in insight/ share. */
#pragma once

#include "insight/core/items.h"
#include "schemas/kept.h"
#include "server/core/access.h"
#include "server/core/route.h"

enum { AG_MAX_BINS = 2000, AG_MAX_PAGE_LENGTH = 10000 };

#define AG_STAGE_PATH "stages/{stageId:number}/{stageAttemptId:number}"

#define AG_WINDOW_PARAMS                                                                  \
    {"from", AG_PARAM_COUNT, NULL, "Only from this time on, in milliseconds since 1970"}, \
    {                                                                                     \
        "to", AG_PARAM_COUNT, NULL, "Only up to this time"                                \
    }

#define AG_BOUNDED_PAGE_PARAMS                                                                      \
    {"offset", AG_PARAM_COUNT, "0", "How many to skip"},                                            \
    {                                                                                               \
        "length", AG_PARAM_LENGTH, "100", "How many to give, up to 10000; in an export, -1 for all" \
    }

extern const ag_route *const ag_route_groups[]; /* The route table, from routes.c. */

extern const ag_type ag_direction_type;
#define AG_ORDER_PARAM(default_value)                                                            \
    {                                                                                            \
        "order", AG_PARAM_CHOICE, default_value, "The direction of the sort", &ag_direction_type \
    }

ag_app_reader ag_app_reader_of(ag_request *request);

ag_range ag_param_window(const ag_request *request);

/* These two refuse the request when they return false. */
bool ag_param_within(ag_request *request, const char *name, int64_t min, int64_t max, int64_t *value);
bool ag_read_path_item(ag_request *request, const ag_item_kind *kind, ag_item_record *record);

/* Prints a value of the route's reply type, and returns true. */
bool ag_reply_with(ag_request *request, const void *reply);

/* Gives the listed log of the attempt in the path, or fails the request if it has just gone. */
const ag_listed_log *ag_listed_log_of(ag_request *request);

/* For a route that `serves_kept`, when the request has no store. It gives NULL if it fails the request. */
const ag_listed_log *ag_read_kept(ag_request *request, ag_kept_run *run);
