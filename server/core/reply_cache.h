/* Replies that took long to compute, within a bound on their bytes. The caller locks it. */
#pragma once

#include <stdatomic.h>
#include <sys/queue.h>

#include "base/map.h"

enum { AG_MAX_REPLY_INPUTS = 16 };

/* A hash of each thing that a reply was computed from: a store, or a part of the listing. */
typedef struct {
    uint64_t items[AG_MAX_REPLY_INPUTS];
    size_t count;
} ag_reply_inputs;

bool ag_reply_inputs_have(const ag_reply_inputs *inputs, uint64_t input);

/* It never changes, so whoever has a reference may read it without the lock. */
typedef struct ag_cached_reply {
    ag_str key, body;
    ag_reply_inputs inputs;
    atomic_int references;
    int64_t last_used;
    TAILQ_ENTRY(ag_cached_reply) by_use;
} ag_cached_reply;

typedef struct {
    ag_map by_key;
    TAILQ_HEAD(, ag_cached_reply) by_use; /* The least recently used comes first. */
    size_t bytes, max_bytes;
} ag_reply_cache;

void ag_reply_cache_init(ag_reply_cache *cache, size_t max_bytes);
void ag_reply_cache_free(ag_reply_cache *cache);

/* Copies the texts, and needs no lock. NULL if the reply would take more than half of the cache. */
ag_cached_reply *ag_cached_reply_new(const ag_reply_cache *cache, ag_str key, const ag_reply_inputs *inputs,
                                     ag_str body);
void ag_cached_reply_release(ag_cached_reply *reply); /* It needs no lock, and accepts NULL. */

/* Takes the reference, and replaces any reply with the same key. */
void ag_reply_cache_put(ag_reply_cache *cache, ag_cached_reply *reply);

/* Returns a new reference, or NULL unless all of the reply's inputs are among the current ones. */
ag_cached_reply *ag_reply_cache_find(ag_reply_cache *cache, ag_str key, const ag_reply_inputs *current);
