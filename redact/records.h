/* Masks a record by its schema. Every text in it is masked, unless its field's flags say otherwise. */
#pragma once

#include "redact/masker.h"

/* Changes the value and its lists in place. New texts go into the arena. Returns whether it had a secret. */
bool ag_mask_record(const ag_masker *masker, const ag_type *type, void *value, ag_arena *arena);

/* Goes by names and forms alone. Returns the value itself if it holds no secret. */
const void *ag_masked_copy(const ag_type *type, const void *value, ag_arena *arena);

/* Masks by name and form whatever is printed to `json` from now on, before any tap that it has already sees it. This is
 * for values that do not come from a store, whose reader would have masked them. */
void ag_mask_printed_values(ag_json *json, ag_arena *arena);
