/* Leases that a resource takes itself, on applications that are not in the request's path. */
#pragma once

#include "catalog/listing/listing.h"
#include "server/core/request.h"

typedef struct ag_extra_lease {
    ag_lease lease;   /* Its `err` says whether it was granted. */
    ag_reader reader; /* Reads its store. An error here fails the request. */
    struct ag_extra_lease *next;
    bool is_awaited, is_damaged;
    bool is_rescan; /* It waits for a scan, and holds nothing. */
} ag_extra_lease;

/* The lease lasts until the reply is complete. A store that the caller may not view is not found.
 *
 * NULL means that the catalog needs time. The resource then takes whatever other leases it can, so that all are fetched
 * at once, and returns false without having flushed. It holds no thread meanwhile, and runs again from its start. */
ag_extra_lease *ag_take_lease(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store);

/* Both return true once the listing has caught up with the log directories. False means what NULL does above.
 * The first starts at most one walk for each request, in which the application's logs go first. */
bool ag_await_rescan(ag_request *request, ag_str app_id);
bool ag_await_first_scan(ag_request *request, const ag_view *view);

/* The rest is for lifecycle.c, after each run of the resource. */

void ag_close_extra_readers(ag_request *request);   /* The error of any of them becomes that of the request's reader. */
bool ag_park_for_extra_leases(ag_request *request); /* True if a lease needs time. The request is then parked. */
void ag_release_extra_leases(ag_request *request);
