/* How the server is doing. Finding out takes no I/O, so the loop can answer however busy the workers are. */
#pragma once

#include "base/json_writer.h"
#include "catalog/listing/roots.h"

typedef struct ag_server_state ag_server_state;

typedef struct {
    const char *why_not_ready; /* "starting" or "stopping"; NULL if it is ready */
    int64_t applications;
    ag_root_states directories;
} ag_health;

ag_health ag_health_of(const ag_server_state *site, ag_arena *arena);

/* Writes the body of /healthz and /readyz, and returns whether the server is ready. */
bool ag_health_print(const ag_server_state *site, ag_json *json);
