/* The web UI: one page for all of its paths, and that page's files. They are in memory, so the loop sends them. */
#pragma once

#include "server/http/connection.h"

/* Proxies usually take their prefix off. This does it for one that has not, and for a browser without a proxy. */
ag_str ag_target_without_prefix(ag_str target, ag_str prefix);

/* False if the target is not the UI's. Without a configured prefix, the request's X-Forwarded-Context counts. */
bool ag_http_send_ui(ag_connection *client, ag_str target);

bool ag_is_page(ag_str path);
