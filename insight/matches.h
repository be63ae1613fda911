/* Search within one application. */
#pragma once

#include "insight/lens.h"
#include "schemas/overview.h"

/* Whatever has the text as its id comes first, and then up to `limit` of each kind that hold it, in any case. */
ag_matches ag_find_matches(const ag_lens *lens, ag_str text, int64_t limit);
