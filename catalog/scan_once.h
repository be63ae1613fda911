/* Lists the logs once, for a command that needs no other part of a catalog. */
#pragma once

#include "catalog/listing/listing.h"

/* Returns once the log directories have been walked, with no thread left running. The options are copied into the
 * arena, which must outlive the listing. NULL on failure, as when a directory cannot be listed. */
ag_listing *ag_scan_once(const ag_catalog_options *options, ag_arena *arena, ag_error *err);
