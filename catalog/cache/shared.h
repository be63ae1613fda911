/* The shared store: a place from which any process fetches the stores that another has published. Each is one bundle,
 *
 *   vVERSION-TABLES/HASH-ID.store
 *
 * where the hash is of the log's location and identity. Whoever publishes under a key publishes the same answers, so
 * nothing is locked or coordinated. Any thread may call these. */
#pragma once

#include "catalog/cache/store_dir.h"

typedef enum {
    AG_SHARE_IN_BACKGROUND, /* every new store is published later, and an outage is not waited out */
    AG_SHARE_ON_REQUEST,    /* only ag_shared_publish publishes */
} ag_sharing;

/* Gives the store directory a shared store at a URL or directory, unless that is NULL. Neither is touched yet. */
bool ag_shared_attach(ag_store_dir *dir, const char *location, ag_sharing sharing, ag_error *err);

/* Gives what has been offered a few seconds, unless there is an outage, and then drops what has not begun. */
void ag_shared_drain(ag_store_dir *dir);
void ag_shared_detach(ag_store_dir *dir); /* waits for the publishers */

typedef struct {
    char text[160];
} ag_shared_key;

ag_shared_key ag_shared_key_of(const ag_listed_log *listed, int64_t identity);

/* Describes the bundle. AG_NOT_FOUND if there is none. After any other failure, calls fail at once for a while. */
bool ag_shared_find(ag_store_dir *dir, const ag_shared_key *key, ag_source_entry *found, ag_error *err);

/* Unpacks it into an open, empty directory. AG_CORRUPT if it is not what was published under the key. */
bool ag_shared_download(ag_store_dir *dir, const ag_shared_key *key, const ag_source_entry *found, int directory,
                        ag_error *err);

bool ag_shared_publish(ag_store_dir *dir, const ag_listed_log *listed, const ag_held_store *held, ag_error *err);

/* Has a store that was just built published in the background, if that is the mode of sharing. */
void ag_shared_offer(ag_store_dir *dir, const ag_listed_log *listed, const ag_held_store *held);
