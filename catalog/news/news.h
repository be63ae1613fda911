/* Finds what changed in the fleet from the summaries alone: it opens no log and no store. */
#pragma once

#include "catalog/news/input.h"

/* The result is in the arena, and borrows texts from the view. Those are not masked yet. */
bool ag_find_news(const ag_news_query *query, ag_arena *arena, ag_news *news, ag_error *err);
