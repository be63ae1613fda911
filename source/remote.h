/* What all remote sources share: their settings, and the pool of connections. */
#pragma once

#include "base/alloc.h"

typedef struct {
    int64_t max_connections; /* 0: the usual */
    /* Looks a Spark setting up. What it returns lasts as long as the process. May be NULL. */
    const char *(*setting)(const char *name);
} ag_remote_options;

void ag_remote_configure(const ag_remote_options *options); /* before any thread starts */

/* Fails every remote request at once, and every later one: the process is about to end. */
void ag_remote_interrupt(void);
bool ag_remote_is_interrupted(void);

/* Interrupts, and waits for what was being fetched ahead: that needs the settings, and libraries that exit tears down.
 */
void ag_remote_end(void);

/* Whether the calling thread's requests give up within seconds, for a caller that can do without their answers. */
void ag_remote_be_brief(bool is_brief);

typedef struct {
    int64_t requests; /* each try counts */
    int64_t retries;
    int64_t failures; /* requests that were given up */
    int64_t bytes;    /* received */
    int64_t busy_connections, max_connections;
} ag_remote_counters;

ag_remote_counters ag_remote_count(void); /* does no I/O */
