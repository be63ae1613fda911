/* What a caller asks of the news. */
#pragma once

#include "catalog/listing/outcome.h"
#include "schemas/news.h"

typedef struct {
    int64_t from, to; /* These bound the start time, without `to` itself. */
    ag_str job, team; /* If one is present, an item must have a run of it. */
    uint32_t kinds;   /* It has a bit for each kind that is wanted, or none for all. */
    size_t limit;
    const ag_view *view; /* It has only what the caller may view. */
    ag_outcome_context outcomes;
    bool (*may_go_on)(void *caller); /* It may be NULL. */
    void *caller;
} ag_news_query;
