/* Complete and abandoned attempts in the order in which they were found. It is a durable journal, which the servers of
 * one data directory share: the feed's id, and then an ag_feed_item for each. Any thread may call these.
 *
 * An attempt enters once, except that an abandoned one enters again if it is completed after all. The journal
 * `abandoned` has a copy of each item that entered as abandoned, so the feed's own format needs no flag.
 *
 * When log directories are added, the new feed begins as a copy of the earlier one, whose items keep their offsets. Its
 * own items get a new id, since a server of the earlier directories may go on adding others. The journal `origins`
 * says which items were copied from which feed. */
#pragma once

#include "catalog/listing/listing.h"

typedef struct ag_feed ag_feed;

ag_feed *ag_feed_new(ag_listing *listing); /* touches no file yet */
void ag_feed_free(ag_feed *feed);          /* accepts NULL */

/* Adds what is complete or abandoned in the listing and not yet in the feed, oldest first. After a failure, the next
 * call does. */
void ag_feed_update(ag_feed *feed);

/* The items after an offset, or from the start if that is absent, in the arena and without their runs. */
bool ag_feed_read(ag_feed *feed, ag_str after, int64_t limit, ag_arena *arena, ag_feed_page *page, ag_error *err);

/* Another server may have added an item whose log this one has not listed yet, or not as complete. Until the listing
 * has caught up with a walk that began after the page was read, that cannot be told from a log that has gone. So the
 * first returns such an item of a page, or NULL, and the second says that there has been such a walk. */
const ag_feed_item *ag_feed_find_unseen(ag_feed *feed, const ag_feed_page *page);
void ag_feed_note_walk(ag_feed *feed, const ag_feed_page *page);

/* All items of the feed in a data directory, in the arena and without offsets. None if it cannot be read. */
ag_feed_item_list ag_feed_items_in(const char *directory, ag_arena *arena);
