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
