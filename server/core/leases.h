/* Leases that a resource takes itself, on applications that are not in the request's path. */
#pragma once

#include <stdatomic.h>

#include "catalog/catalog.h"
#include "catalog/listing/listing.h"
#include "server/core/request.h"

typedef struct ag_loan ag_loan;
struct ag_loan {
    ag_lease lease;   /* its `err` says whether it was granted */
    ag_reader reader; /* of its store; the exchange looks at its error */
    ag_loan *next;
    bool is_awaited;
    bool is_rescan; /* It waits for a scan, and holds nothing. */
};

/* The outcome of a lease, which lasts until the reply is complete. A store that the caller may not view
 * is not found.
 *
 * NULL means that the catalog needs time. The resource then asks for whatever else it can, so that all is fetched at
 * once, and returns false without having flushed. It holds no thread meanwhile, and runs again from its start. */
ag_loan *ag_borrow(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store);

/* Both return true once the listing has caught up with the log directories, and else false, as ag_borrow returns NULL.
 * The first asks for one new walk for each request, in which the application's logs go first. */
bool ag_await_rescan(ag_request *request, ag_str app_id);
bool ag_await_first_scan(ag_request *request, const ag_view *view);

/* The rest is for the exchange, which keeps this. Zeroed is empty. */
typedef struct {
    ag_loan *first;
    atomic_int unanswered;
} ag_loans;

/* After a run. True if it has met a loan that needs time: the exchange is then parked, and no longer this thread's. */
bool ag_loans_await(ag_exchange *exchange);

/* Ends them all. False if a reader has failed, whose error is then that of the request and of its reader. */
bool ag_loans_return(ag_exchange *exchange);
