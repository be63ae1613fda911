/* Finds the web addresses of the name nodes that a location names, in Hadoop's settings. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char **items; /* scheme://host:port, and a gateway's path */
    size_t count;
    bool is_secure;
    const char *basic_credentials; /* for a gateway, in base64; NULL without any */
} ag_name_nodes;

/* The authority is HOST[:PORT] or a name service. With hdfs://, the port is that of RPC. */
bool ag_name_nodes_find(const char *scheme, const char *authority, ag_arena *arena, ag_name_nodes *nodes,
                        ag_error *err);
