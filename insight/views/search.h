/* Searches within one application. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/overview.h"

/* Matches by id come first, and then up to `limit` of each kind that contain the text, ignoring case. */
ag_matches ag_search_app(const ag_app_reader *app, ag_str text, int64_t limit);
