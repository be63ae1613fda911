/* What all remote sources share: their settings, and the pool of connections. */
#pragma once

#include "source/core/client.h"
#include "source/core/connections.h"

typedef struct {
    int64_t max_connections; /* 0 means the default. */
    /* Looks a Spark setting up. What it returns lasts as long as the process. May be NULL. */
    const char *(*setting)(const char *name);
} ag_remote_options;

void ag_remote_configure(const ag_remote_options *options); /* Call it before any thread starts. */

/* Interrupts, and waits for what was being fetched ahead: that needs the settings, and libraries that exit tears down.
 */
void ag_remote_end(void);
