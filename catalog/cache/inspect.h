/* Finds the state of a store in the store directory, without a listing. */
#pragma once

#include "catalog/cache/evict.h"

/* Opens the store and looks at its log; if `reads_all`, also reads every record. Texts go into the arena. */
ag_store_info ag_inspect_store(ag_store_dir *dir, const ag_stored_entry *stored, bool reads_all, ag_arena *arena);
