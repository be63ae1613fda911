/* Follows the feed for each webhook, on a thread of its own, and sends each alert at least once. */
#pragma once

#include "catalog/catalog.h"
#include "server/alerts/webhook.h"

typedef struct ag_alerts ag_alerts;

/* The hooks and the URL, with which each link begins, must outlive it. NULL on failure. */
ag_alerts *ag_alerts_start(ag_catalog *catalog, ag_webhooks hooks, ag_str server_url, ag_error *err);
void ag_alerts_free(ag_alerts *alerts); /* It stops the catalog, since that holds its leases. It accepts NULL. */

typedef struct {
    const char *name;
    bool is_sender;  /* This server has the hook's lock. */
    int64_t waiting; /* So many runs have been read from the feed, and are still to be judged or sent. */
    int64_t delivered, failed_tries, dropped;
} ag_webhook_stats;

/* It takes no lock. False past the last hook. */
bool ag_alerts_stats(const ag_alerts *alerts, size_t index, ag_webhook_stats *stats);
