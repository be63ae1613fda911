/* The life of a request.
 *
 * 1. The event loop reads the request (http/dispatch.c). It answers health checks, metrics and the web UI itself, and
 *    gives any other request to a worker thread (http/workers.c). The command line starts at step 2. A call of an
 *    agent's tool (mcp/) goes through steps 2 to 5 for each route that it asks.
 * 2. The worker finds the route (router.c), applies its access rule (access.c), checks the parameters (params.c) and
 *    chooses the format (export.c).
 * 3. If the path names an application, the request is checked against its ACLs, and then takes a lease on its store.
 *    A lease may have to wait for a scan or a replay. The request is then parked: it holds no thread until the catalog
 *    wakes it.
 * 4. The route's resource (api/) writes the reply. A short reply is sent whole, and a long one in parts as it grows.
 *    Meanwhile scheduler.c may interrupt it: to use a cached reply, to park it until there is room for slow work, or
 *    because the client has left.
 * 5. The leases are released. If the store proved damaged and nothing has been sent, the store is rebuilt and the
 *    request goes back to step 3, once.
 * 6. The worker hands the end of the reply to the event loop, which sends it (http/reply.c) and logs the request. */
#pragma once

#include "server/core/request.h"

typedef enum {
    AG_REQUEST_DONE,   /* The reply is complete, and json.out has what was not sent yet. An error is a reply too. */
    AG_REQUEST_PARKED, /* The request waits for the catalog, the scheduler or the client. Do not touch it until it is
                          woken. */
    AG_REQUEST_BROKEN, /* Parts were sent but the rest will not be, so the client must see that the reply is cut. */
} ag_request_state;

/* Takes a request that is zeroed or has ended, whose memory it reuses, and copies the target. The transport then sets
 * the caller and any other texts, which must last as long as the request's arena. */
void ag_request_begin(ag_request *request, const ag_api *api, const ag_transport *transport, ag_method method,
                      ag_str target);
ag_request_state ag_request_run(ag_request *request);

/* Turns a request that is not running into a GET of another target by the same caller, whose whole reply stays in
 * json.out. A path without an attempt then means the newest. The arena keeps what it has. */
void ag_request_ask_within(ag_request *request, ag_str target, size_t max_bytes);

void ag_request_free(ag_request *request); /* Frees only its memory, so it may begin again. */
