/* How the server is doing. Finding out takes no I/O, so the loop can answer however busy the workers are. */
#pragma once

#include "base/json_writer.h"
#include "catalog/catalog.h"

typedef struct {
    const char *why_not_ready; /* "starting" or "stopping"; NULL if it is ready */
    int64_t applications;
    ag_root_states directories;
    ag_summary_progress summaries; /* This takes a pass over the listing, so it is only counted on demand. */
} ag_health;

ag_health ag_health_of(ag_catalog *catalog, bool is_stopping, bool counts_summaries, ag_arena *arena);

/* Writes the body of /healthz and /readyz. Unless `is_public`, it leaves out the directories' paths and errors. */
void ag_health_print(ag_health health, bool is_public, ag_arena *arena, ag_json *json);
