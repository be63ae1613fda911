/* The thread that keeps the open stores, the live replays and the store directory within their limits. */
#pragma once

void *ag_janitor_run(void *stores);

/* Closes a store for eviction, unless it is in use. */
void ag_janitor_close_store(void *stores, const char *name);
