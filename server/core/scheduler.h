/* Keeps slow requests out of the way of quick ones, and does no slow work twice or for nobody.
 *
 * Nobody has to declare what a route costs. Every GET starts at once, and the scheduler looks at it before each read of
 * a store and at each flush:
 *
 * - A request that has used a few milliseconds of processor time is slow. It gives up its place in the pool of workers
 *   and takes one of a few slots. If none is free, it is interrupted and parked, and later starts again in a slot.
 * - A request that equals a slow one under way is parked too, and then finds that one's reply in the cache.
 * - A request whose client has left is interrupted for good, unless an equal one waits for its reply.
 *
 * Requests are equal if their targets, formats and callers are. A cached reply is used only after the access checks,
 * and only if everything that it was computed from is unchanged. leases.c and access.c record those inputs as they hand
 * them out, so a resource that reads a store must take no other state into account. While the clocks of an application
 * run, no reply about it is cached. */
#pragma once

#include "server/core/request.h"

typedef struct {
    int max_slow;
    int max_slow_alike; /* So many of them may be for one route of one application. */
    size_t cache_bytes;
} ag_scheduler_options;

typedef struct {
    int64_t slow, waiting, cache_bytes; /* These are present values, and the others are totals. */
    int64_t computed, cache_hits, cancelled;
} ag_scheduler_stats;

ag_scheduler *ag_scheduler_new(ag_scheduler_options options);
void ag_scheduler_free(ag_scheduler *scheduler); /* No request may be under way. */
ag_scheduler_stats ag_scheduler_count(ag_scheduler *scheduler);

/* Says that the client has left. Any thread may call it until the request has ended. */
void ag_request_cancel(ag_request *request);

/* lifecycle.c calls these around each run of a resource. Without a scheduler they change nothing. */
void ag_schedule_begin(ag_request *request);
bool ag_schedule_end(ag_request *request, bool answered); /* Returns whether the request has its reply now. */

/* Then this parks a request that was interrupted to wait, and returns true if so. */
bool ag_schedule_park(ag_request *request);
