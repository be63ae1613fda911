/* What happens to a request that evhttp has read: the loop answers it, or refuses it, or hands it to a worker. */
#pragma once

#include "server/http/connection.h"

void ag_dispatch(ag_server_state *state, struct evhttp_request *request);

/* For the plain port of a server that has TLS on another. */
void ag_redirect_to_tls(ag_server_state *state, struct evhttp_request *request, int tls_port);
