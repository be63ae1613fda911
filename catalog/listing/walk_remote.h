/* The part of a walk that is in remote directories, where each look is a request. */
#pragma once

#include "catalog/listing/walk.h"

/* Adds to `closed`, in the arena and each with its slash, the directories that cannot be listed now. The caller holds
 * a view. */
void ag_walk_remote(ag_walker *walker, ag_changed_paths *changed, ag_arena *arena, ag_str_list *closed);
