/* A hash table with open addressing. One map takes either text keys or integer keys. Zeroed is empty.
 * Hashes are seeded per process, so a log cannot aim at one bucket; the order of a walk means nothing. */
#pragma once

#include "base/str.h"

typedef struct {
    uint64_t hash; /* 0: a free slot */
    union {
        ag_str text; /* The key is borrowed, and must outlive the entry. */
        int64_t id;
    };
    union { /* A new entry's value is zero. */
        void *value;
        int64_t number;
    };
} ag_map_entry;

typedef struct {
    ag_map_entry *slots;
    size_t count, capacity;
} ag_map;

/* Entries move when the map changes. `find` gives NULL for a missing key; `put` adds it. */
ag_map_entry *ag_map_find(const ag_map *map, ag_str key);
ag_map_entry *ag_map_put(ag_map *map, ag_str key);
ag_map_entry *ag_map_find_id(const ag_map *map, int64_t key);
ag_map_entry *ag_map_put_id(ag_map *map, int64_t key);

/* Removes an entry and returns its value. Accepts NULL. */
void *ag_map_remove(ag_map *map, ag_map_entry *entry);
void ag_map_clear(ag_map *map);
void ag_map_free(ag_map *map);

static inline void *ag_map_get(const ag_map *map, ag_str key)
{
    const ag_map_entry *entry = ag_map_find(map, key);
    return entry ? entry->value : NULL;
}

static inline void *ag_map_get_id(const ag_map *map, int64_t key)
{
    const ag_map_entry *entry = ag_map_find_id(map, key);
    return entry ? entry->value : NULL;
}

/* Returns the next entry, or NULL at the end. Start with `after` set to NULL. */
ag_map_entry *ag_map_next(const ag_map *map, const ag_map_entry *after);

/* The map must not change during the walk. */
#define AG_MAP_EACH(entry, map) \
    for (ag_map_entry *entry = ag_map_next(map, NULL); entry; entry = ag_map_next(map, entry))

/* A sparse set of integers, 64 to an entry. Returns whether the member is new. */
bool ag_bitset_add(ag_map *set, int64_t member);
bool ag_bitset_remove(ag_map *set, int64_t member); /* It returns whether the member was there. */
bool ag_bitset_has(const ag_map *set, int64_t member);

/* This hash is the same in every run, so it can be stored. */
uint64_t ag_stable_hash(ag_str bytes, uint64_t previous);

/* Returns a number for unique names and jitter. It is not fit for secrets. */
uint64_t ag_random(void);
