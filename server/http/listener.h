/* The listening socket. */
#pragma once

#include "base/error.h"

/* Listens at an IPv4 or IPv6 address or a host name; port 0 takes any free one. Returns a socket that does not block,
 * or -1. Clients can connect from now on, and wait until it is served. */
int ag_listen(const char *address, int port, ag_error *err);

/* "http://127.0.0.1:18080/", with the port that the socket really has. The caller frees it. */
char *ag_listener_url(int socket, bool is_secure);
int ag_listener_port(int socket);
