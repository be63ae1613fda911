/* Sorts any list of records by one of their printed fields. */
#pragma once

#include "schemas/schema.h"
#include "store/reader.h"

/* `path` is a field's name, or several with dots between. Returns false unless it leads to a number, a flag or a text.
 * Equal records keep their order. Texts are in natural order. */
bool ag_sort_by_field(const ag_type *type, ag_any_list records, ag_str path, ag_direction direction);
