/* Writes replies through evhttp, on the loop's thread. */
#pragma once

#include "server/http/connection.h"

void ag_http_add_header(ag_connection *client, const char *name, const char *value);

/* Short answers from the loop itself. Every reply gets the security headers, and a 503 a Retry-After. */
void ag_http_send_whole(ag_connection *client, int status); /* the body is in its request's output buffer */
void ag_http_send(ag_connection *client, int status, const char *media_type, ag_str body);
void ag_http_send_text(ag_connection *client, int status, const char *text);

/* Sends what a call has brought back to its client. After the end, it releases the call. */
void ag_http_deliver(ag_call *call);
