/* Writes replies through evhttp, on the loop's thread. */
#pragma once

#include "server/http/call.h"

struct evhttp_request;

/* A short answer from the loop itself. */
void ag_http_add_header(struct evhttp_request *client, const char *name, const char *value);
void ag_http_send_whole(struct evhttp_request *client, int status); /* the body is in its output buffer */
void ag_http_send_text(struct evhttp_request *client, int status, const char *text);

/* Sends what a call has brought back to its client. After the end, it releases the call. */
void ag_http_deliver(ag_call *call);
