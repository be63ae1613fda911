/* Serves the API and the web UI over HTTP. */
#pragma once

#include "server/core/lifecycle.h"
#include "server/http/options.h"

typedef struct ag_server ag_server;

/* Reads the keys and certificates, opens the access log and listens, so that a mistake in any of them shows before
 * other work starts. Clients can connect from now on, and wait until it runs. The options outlive it. NULL on failure.
 */
ag_server *ag_server_new(const ag_http_options *options, ag_error *err);

/* Only reads the keys and certificates: another server may still have the port. */
bool ag_server_check(const ag_http_options *options, ag_error *err);

/* Serves until SIGINT or SIGTERM, and then until the replies under way have ended or their grace has. It then stops the
 * catalog, so that requests which wait for a replay end too. */
bool ag_server_run(ag_server *self, const ag_api *api, ag_error *err);

void ag_server_free(ag_server *self); /* accepts NULL */
