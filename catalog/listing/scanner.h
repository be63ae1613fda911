/* The thread that keeps the listing true to the log directories. */
#pragma once

#include "catalog/core/lease.h"
#include "catalog/listing/listing.h"
#include "catalog/listing/roots.h"

typedef struct ag_scanner ag_scanner;

/* Both are called on the scanner's thread. */
typedef struct {
    void (*on_caught_up)(void *context, ag_roots *roots); /* The listing has caught up with a walk. */
    void (*on_searched)(void *context, ag_lease *lease);  /* The lease's attempt is listed now, or does not exist. */
    void *context;
} ag_scanner_hooks;

ag_scanner *ag_scanner_start(ag_listing *listing, ag_scanner_hooks hooks, ag_error *err);
void ag_scanner_stop(ag_scanner *scanner); /* This hands back every lease first. */
void ag_scanner_free(ag_scanner *scanner); /* stops it if need be; accepts NULL */

/* Looks for the lease's attempt without waiting for the next walk. False if the scanner has stopped. */
bool ag_scanner_search(ag_scanner *scanner, ag_lease *lease);

ag_roots *ag_scanner_roots(const ag_scanner *scanner);

/* Whether the listing has what a lease asks for. */
bool ag_lease_is_listed(ag_listing *listing, const ag_lease *lease);
