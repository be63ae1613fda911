/* Gives the listing all that it keeps of a finished store: how the run went, its usage and its details. */
#pragma once

#include "catalog/listing/listing.h"
#include "store/store.h"

/* Reads all tasks, unless the listing has the usage already. False if the store cannot be read. */
bool ag_keep_usage(ag_listing *listing, const ag_listed_log *log, ag_store *store, ag_error *err);
