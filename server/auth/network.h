/* Ranges of IP addresses. */
#pragma once

#include "base/str.h"

/* IPv4 is kept in its IPv6 form, ::ffff:a.b.c.d, which is also how a socket bound to :: shows such a client. */
typedef struct {
    uint8_t bytes[16];
    int bits; /* how many of them count */
} ag_network;

/* "10.0.0.0/8", "fd00::/8", or one address. */
bool ag_network_parse(ag_str text, ag_network *network);
bool ag_network_contains(const ag_network *network, const ag_network *address);

/* Whether a connection to it stays on this machine: 127.0.0.0/8 and ::1, and also 0.0.0.0 and ::. */
bool ag_is_loopback(const ag_network *address);

/* The address of the socket's own end. */
bool ag_socket_address(int socket, ag_network *address);
