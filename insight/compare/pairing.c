/* Each rule in turn groups the parts that are still single by some of their traits, and pairs each group in order. */
#include "insight/compare/pairing.h"

#include "base/map.h"
#include "insight/compare/drift.h"

enum {
    SITE = 1 << AG_TRAIT_SITE,
    TITLE = 1 << AG_TRAIT_TITLE,
    SHAPE = 1 << AG_TRAIT_SHAPE,
    DETAIL = 1 << AG_TRAIT_DETAIL,
    SOURCES = 1 << AG_TRAIT_SOURCES,
    FIRST = 1 << AG_TRAIT_FIRST,
    LAST = 1 << AG_TRAIT_LAST,
};

typedef enum {
    EVEN,      /* only a group that is as large in both runs, where order can be trusted */
    NEIGHBOUR, /* only parts that follow the same pair */
    ANY,
} condition;

typedef struct {
    unsigned traits;
    condition condition;
} rule;

/* The surest come first. One call site often stands for many queries, such as every write of a Python program, so it
 * decides alone only among those that nothing else has told apart. */
static const rule rules[] = {
    {SITE | SHAPE | DETAIL, EVEN},
    {SITE | SHAPE | SOURCES, EVEN},
    {TITLE | SHAPE | DETAIL, EVEN}, /* an edit has moved it, perhaps to another's line */
    {SITE | SOURCES, EVEN},
    {SITE | SHAPE, EVEN},
    {SITE, EVEN},
    {SITE | SHAPE | DETAIL, NEIGHBOUR},
    {SITE | SHAPE | DETAIL, ANY},
    {SITE | SHAPE, NEIGHBOUR},
    {SITE | SHAPE, ANY},
    {TITLE | SHAPE | SOURCES, ANY},
    {TITLE | SOURCES, EVEN},
    {TITLE | SHAPE, ANY},
    {SHAPE | DETAIL, ANY},
    {SHAPE | SOURCES, EVEN},
    {SHAPE, EVEN},
    {LAST, EVEN},
    {FIRST, EVEN},
    {SITE, NEIGHBOUR},
    {SITE, ANY},
};

/* A queue of the later run's parts. */
typedef struct member member;
struct member {
    ag_part *part;
    member *next;
};

typedef struct {
    size_t before_count, after_count;
    member *first, *last;
} group;

/* For each part, the key of its group, or 0 if it takes no part. */
static uint64_t *keys_for(const rule *by, ag_parts parts, bool is_before, ag_arena *arena)
{
    uint64_t *keys = AG_ARENA_NEW(arena, uint64_t, parts.count);
    int64_t neighbour = AG_NONE; /* the latest pair, by its id in the earlier run */
    for (size_t i = 0; i < parts.count; i++) {
        const ag_part *part = &parts.items[i];
        if (part->partner) {
            neighbour = is_before ? part->id : part->partner->id;
            continue;
        }
        uint64_t key = ag_hash_number(by->condition == NEIGHBOUR ? (uint64_t)neighbour : 0, part->scope);
        for (int trait = 0; trait < AG_TRAITS && key; trait++)
            if (by->traits >> trait & 1)
                key = part->traits[trait] ? ag_hash_number(part->traits[trait], key) : 0;
        keys[i] = key;
    }
    return keys;
}

static void enqueue(ag_map *groups, uint64_t key, ag_part *part, ag_arena *arena)
{
    ag_map_entry *entry = ag_map_put_id(groups, (int64_t)key);
    if (!entry->value)
        entry->value = AG_ARENA_NEW(arena, group, 1);
    group *alike = entry->value;
    member *added = AG_ARENA_NEW(arena, member, 1);
    added->part = part;
    *(alike->last ? &alike->last->next : &alike->first) = added;
    alike->last = added;
    alike->after_count++;
}

static void apply(const rule *by, ag_parts before, ag_parts after)
{
    ag_arena arena = {0};
    ag_map groups = {0};
    const uint64_t *before_keys = keys_for(by, before, true, &arena), *after_keys = keys_for(by, after, false, &arena);
    for (size_t i = 0; i < after.count; i++)
        if (after_keys[i])
            enqueue(&groups, after_keys[i], &after.items[i], &arena);
    for (size_t i = 0; i < before.count; i++) {
        group *alike = ag_map_get_id(&groups, (int64_t)before_keys[i]);
        if (alike)
            alike->before_count++;
    }
    for (size_t i = 0; i < before.count; i++) {
        group *alike = ag_map_get_id(&groups, (int64_t)before_keys[i]);
        if (!alike || !alike->first || (by->condition == EVEN && alike->before_count != alike->after_count))
            continue;
        before.items[i].partner = alike->first->part;
        alike->first->part->partner = &before.items[i];
        alike->first = alike->first->next;
    }
    ag_map_free(&groups);
    ag_arena_free(&arena);
}

static void pair(ag_parts before, ag_parts after)
{
    for (size_t i = 0; i < AG_COUNT(rules); i++)
        apply(&rules[i], before, after);
}

/* The scope of a query's stages is the address of the query, or of its partner in the earlier run. */
static void set_scopes(ag_run_parts *run, bool is_before)
{
    AG_EACH (stage, run->stages) {
        const ag_part *query = ag_find_part(run->queries, stage->sql_id);
        stage->scope = (uintptr_t)(query && query->partner && !is_before ? query->partner : query);
    }
}

void ag_pair_parts(ag_run_parts *before, ag_run_parts *after)
{
    pair(before->queries, after->queries);
    set_scopes(before, true);
    set_scopes(after, false);
    pair(before->stages, after->stages);
}

ag_likeness ag_likeness_of(const ag_part *part)
{
    const uint64_t *ours = part->traits, *theirs = part->partner->traits;
    if (ours[AG_TRAIT_SITE] == theirs[AG_TRAIT_SITE])
        return AG_SAME_CALL_SITE;
    return ours[AG_TRAIT_TITLE] == theirs[AG_TRAIT_TITLE] ? AG_SIMILAR_CALL_SITE : AG_SAME_SHAPE;
}
