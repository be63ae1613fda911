/* Complete attempts in the order in which they were found, each once. It is a durable journal, which the servers of one
 * data directory share: the feed's id, and then an ag_feed_item for each. Any thread may call these. */
#pragma once

#include "catalog/listing.h"

typedef struct ag_feed ag_feed;

ag_feed *ag_feed_new(ag_listing *listing); /* touches no file yet */
void ag_feed_free(ag_feed *feed);          /* accepts NULL */

/* Adds what is complete in the listing and not yet in the feed, oldest first. After a failure, the next call does. */
void ag_feed_update(ag_feed *feed);

/* The items after an offset, or from the start if that is absent, in the arena and without their runs. */
bool ag_feed_read(ag_feed *feed, ag_str after, int64_t limit, ag_arena *arena, ag_feed_page *page, ag_error *err);
