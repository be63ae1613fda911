/* Search within one application. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/overview.h"

/* Whatever has the text as its id comes first, and then up to `limit` of each kind that hold it, in any case. */
ag_matches ag_find_matches(const ag_app_reader *app, ag_str text, int64_t limit);
