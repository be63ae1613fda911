#include "base/map.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/clock.h"

static uint64_t seed;

__attribute__((constructor)) static void choose_seed(void)
{
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) != sizeof seed)
        seed = (uintptr_t)&seed;
}

static const uint64_t IN_USE = 1ULL << 63;

static uint64_t hash_text(ag_str key)
{
    return XXH3_64bits_withSeed(key.ptr, key.len, seed) | IN_USE;
}

static uint64_t hash_id(int64_t key)
{
    uint64_t mixed = ((uint64_t)key ^ seed) * 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL;
    return (mixed >> 32) | IN_USE;
}

static ag_map_entry *home(const ag_map *map, uint64_t hash)
{
    return &map->slots[hash & (map->capacity - 1)];
}

static ag_map_entry *following(const ag_map *map, const ag_map_entry *slot)
{
    return home(map, (uint64_t)(slot - map->slots) + 1);
}

static ag_map_entry *free_slot(const ag_map *map, uint64_t hash)
{
    ag_map_entry *slot = home(map, hash);
    while (slot->hash)
        slot = following(map, slot);
    return slot;
}

static ag_map_entry *insert(ag_map *map, ag_map_entry entry)
{
    if ((map->count + 1) * 8 > map->capacity * 5) {
        ag_map larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
        larger.slots = ag_alloc(larger.capacity * sizeof *larger.slots);
        AG_MAP_EACH (old, map)
            *free_slot(&larger, old->hash) = *old;
        free(map->slots);
        *map = larger;
    }
    map->count++;
    ag_map_entry *slot = free_slot(map, entry.hash);
    *slot = entry;
    return slot;
}

ag_map_entry *ag_map_find(const ag_map *map, ag_str key)
{
    if (!map->count)
        return NULL;
    uint64_t hash = hash_text(key);
    for (ag_map_entry *slot = home(map, hash); slot->hash; slot = following(map, slot))
        if (slot->hash == hash && ag_str_eq(slot->text, key))
            return slot;
    return NULL;
}

ag_map_entry *ag_map_find_id(const ag_map *map, int64_t key)
{
    if (!map->count)
        return NULL;
    for (ag_map_entry *slot = home(map, hash_id(key)); slot->hash; slot = following(map, slot))
        if (slot->id == key)
            return slot;
    return NULL;
}

ag_map_entry *ag_map_put(ag_map *map, ag_str key)
{
    ag_map_entry *entry = ag_map_find(map, key);
    return entry ? entry : insert(map, (ag_map_entry){.hash = hash_text(key), .text = key});
}

ag_map_entry *ag_map_put_id(ag_map *map, int64_t key)
{
    ag_map_entry *entry = ag_map_find_id(map, key);
    return entry ? entry : insert(map, (ag_map_entry){.hash = hash_id(key), .id = key});
}

void *ag_map_remove(ag_map *map, ag_map_entry *entry)
{
    if (!entry)
        return NULL;
    void *value = entry->value;
    size_t mask = map->capacity - 1;
    /* Later entries of the run move up into the hole, unless that would put one before its home. */
    for (ag_map_entry *slot = following(map, entry); slot->hash; slot = following(map, slot))
        if (((size_t)(slot - home(map, slot->hash)) & mask) >= ((size_t)(slot - entry) & mask)) {
            *entry = *slot;
            entry = slot;
        }
    *entry = (ag_map_entry){0};
    map->count--;
    return value;
}

void ag_map_clear(ag_map *map)
{
    if (map->count)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void ag_map_free(ag_map *map)
{
    free(map->slots);
    *map = (ag_map){0};
}

ag_map_entry *ag_map_next(const ag_map *map, const ag_map_entry *after)
{
    for (size_t i = after ? (size_t)(after - map->slots) + 1 : 0; map->count && i < map->capacity; i++)
        if (map->slots[i].hash)
            return &map->slots[i];
    return NULL;
}

static int64_t bit_of(int64_t member)
{
    return (int64_t)(1ULL << (member & 63));
}

bool ag_bitset_add(ag_map *set, int64_t member)
{
    ag_map_entry *word = ag_map_put_id(set, member >> 6);
    bool added = !(word->number & bit_of(member));
    word->number |= bit_of(member);
    return added;
}

bool ag_bitset_remove(ag_map *set, int64_t member)
{
    bool was_there = ag_bitset_has(set, member);
    if (was_there)
        ag_map_put_id(set, member >> 6)->number &= ~bit_of(member);
    return was_there;
}

bool ag_bitset_has(const ag_map *set, int64_t member)
{
    const ag_map_entry *word = ag_map_find_id(set, member >> 6);
    return word && (word->number & bit_of(member));
}

uint64_t ag_stable_hash(ag_str bytes, uint64_t previous)
{
    return XXH3_64bits_withSeed(bytes.ptr, bytes.len, previous);
}

uint64_t ag_random(void)
{
    uint64_t value;
    if (TEMP_FAILURE_RETRY(getrandom(&value, sizeof value, 0)) == sizeof value)
        return value;
    /* A sandbox may forbid the call. These names have to be distinct, not secret. */
    int64_t moment[] = {ag_now_nanos(), gettid()};
    return XXH3_64bits_withSeed(moment, sizeof moment, seed);
}
