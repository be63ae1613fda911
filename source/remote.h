/* What all remote sources share: their settings, and the pool of connections. */
#pragma once

#include "source/core/client.h"
#include "source/core/connections.h"
#include "source/core/entry.h"
#include "source/core/settings.h"

typedef struct {
    int64_t max_connections; /* 0 means the default. */
    /* Looks a Spark setting up. What it returns lasts as long as the process. May be NULL. */
    const char *(*setting)(const char *name);
    const ag_error *settings_problem; /* If it is set, Hadoop's files cannot be read, and no storage can be reached. */
} ag_remote_options;

void ag_remote_configure(const ag_remote_options *options); /* Call it before any thread starts. */

/* For a path that ag_source_resolve has given. It may ask for credentials. The texts go into the arena. */
ag_storage_description ag_remote_describe(const char *path, ag_arena *arena);

/* Interrupts, and waits for what was being fetched ahead: that needs the settings, and libraries that exit tears down.
 * It then gives back the tokens that services have issued. */
void ag_remote_end(void);
