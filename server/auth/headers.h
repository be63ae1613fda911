/* Reads a request's headers. */
#pragma once

#include "base/arena.h"

struct evhttp_request;

/* The first of that name; absent if there is none. */
ag_str ag_header(struct evhttp_request *request, const char *name);

/* How many have that name; without one, how many there are. */
size_t ag_header_count(struct evhttp_request *request, const char *name);

/* All of that name as one, in the arena; absent if there is none. */
ag_str ag_header_joined(struct evhttp_request *request, const char *name, char separator, ag_arena *arena);

/* The value of a cookie in a Cookie header; absent if there is none. */
ag_str ag_cookie_in(ag_str cookies, const char *name);

/* Whether "close" is among the options of its Connection headers. */
bool ag_asks_to_close(struct evhttp_request *request);

/* Whether a proxy could take the body to end elsewhere than evhttp does. The rest of it would then pass for a request
 * that the proxy has vouched for. */
bool ag_has_unclear_body(struct evhttp_request *request);

/* Whether a browser says that a page of another origin made the request. Other clients say nothing, and have no
 * credentials that such a page could borrow. */
bool ag_is_cross_site(struct evhttp_request *request);
