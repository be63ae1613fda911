/* The part of a request and of its reply that tells who asks. The event loop copies the credentials, a worker checks
 * them, and the loop then sends the headers. All texts are in the request's arena, and may be absent. */
#pragma once

#include "server/core/request.h"

#define AG_AUTH_ROOT "/auth/"

typedef enum {
    AG_NO_AUTH_ROUTE,
    AG_AUTH_USER,
    AG_AUTH_SIGN_IN,
    AG_AUTH_CALLBACK,
    AG_AUTH_SIGN_OUT,
    AG_AUTH_SIGNED_OUT,
} ag_auth_route;

typedef struct {
    ag_request *request;
    ag_auth_route route;
    ag_str token;   /* a JSON Web Token */
    ag_str ticket;  /* SPNEGO's token, in Base64 */
    ag_str cookies; /* as in a Cookie header */

    bool can_sign_out; /* The caller has a session from a sign-in. */
    ag_str_map reply_headers;
} ag_auth_exchange;

static inline void ag_auth_add_header(ag_auth_exchange *exchange, const char *name, ag_str value)
{
    ag_arena *arena = &exchange->request->arena;
    AG_APPEND(arena, exchange->reply_headers, (ag_str_entry){ag_str_of(name), ag_arena_str(arena, value)});
}

/* Begins a reply that no resource writes. The body may go on in the request's json. */
static inline void ag_auth_reply(ag_auth_exchange *exchange, int status, const char *media_type, ag_str body)
{
    ag_request *request = exchange->request;
    request->status = status;
    request->media_type = media_type;
    request->json.out.len = 0;
    ag_buf_add_str(&request->json.out, body);
}
