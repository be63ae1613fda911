/* A thread of the lowest priority that indexes every log which no longer grows and was never indexed, newest first. */
#pragma once

#include "catalog/open/stores.h"

typedef struct ag_prewarmer ag_prewarmer;

ag_prewarmer *ag_prewarmer_start(ag_listing *listing, ag_store_dir *store_dir, ag_stores *stores, ag_error *err);
void ag_prewarmer_free(
    ag_prewarmer *prewarmer); /* waits for its replay, so cancel the store_dir's first; accepts NULL */
