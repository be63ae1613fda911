/* Writes replies through evhttp, on the loop's thread. */
#pragma once

#include "server/http/connection.h"

void ag_http_add_header(ag_connection *client, const char *name, const char *value);

/* Short answers from the loop itself. Every reply gets the security headers, and a 503 a Retry-After. */
void ag_http_send_whole(ag_connection *client, int status); /* Sends the request's output buffer. */
void ag_http_send(ag_connection *client, int status, const char *media_type, ag_str body);
void ag_http_send_text(ag_connection *client, int status, const char *text);

/* Sends the part or the end that a worker has queued. After the end, it releases the reply. */
void ag_http_deliver(ag_http_reply *reply);
