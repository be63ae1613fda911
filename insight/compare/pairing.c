/* Each rule in turn groups the parts that are still unmatched by some of their traits, and pairs each group in order.
 */
#include "insight/compare/pairing.h"

#include "base/map.h"
#include "insight/compare/text_hash.h"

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
    SAME_COUNT,       /* The group is as large in both runs, so its order can be trusted. */
    SAME_PREDECESSOR, /* The parts follow the same matched pair. */
    ANY,
} condition;

typedef struct {
    unsigned traits;
    condition condition;
} rule;

/* The most reliable rules come first. One call site often stands for many queries, such as every write of a Python
 * program, so it decides alone only among those that nothing else has told apart. */
static const rule rules[] = {
    {SITE | SHAPE | DETAIL, SAME_COUNT},
    {SITE | SHAPE | SOURCES, SAME_COUNT},
    {TITLE | SHAPE | DETAIL, SAME_COUNT}, /* An edit has moved the code to another line. */
    {SITE | SOURCES, SAME_COUNT},
    {SITE | SHAPE, SAME_COUNT},
    {SITE, SAME_COUNT},
    {SITE | SHAPE | DETAIL, SAME_PREDECESSOR},
    {SITE | SHAPE | DETAIL, ANY},
    {SITE | SHAPE, SAME_PREDECESSOR},
    {SITE | SHAPE, ANY},
    {TITLE | SHAPE | SOURCES, ANY},
    {TITLE | SOURCES, SAME_COUNT},
    {TITLE | SHAPE, ANY},
    {SHAPE | DETAIL, ANY},
    {SHAPE | SOURCES, SAME_COUNT},
    {SHAPE, SAME_COUNT},
    {LAST, SAME_COUNT},
    {FIRST, SAME_COUNT},
    {SITE, SAME_PREDECESSOR},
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

/* Returns the key of each part's group, or 0 where the rule does not apply. */
static uint64_t *keys_for(const rule *by, ag_parts parts, bool is_before, ag_arena *arena)
{
    uint64_t *keys = AG_ARENA_NEW(arena, uint64_t, parts.count);
    int64_t predecessor = AG_NONE; /* This is the earlier run's id of the latest matched pair. */
    for (size_t i = 0; i < parts.count; i++) {
        const ag_part *part = &parts.items[i];
        if (part->match) {
            predecessor = is_before ? part->id : part->match->id;
            continue;
        }
        uint64_t key = ag_hash_number(by->condition == SAME_PREDECESSOR ? (uint64_t)predecessor : 0, part->scope);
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
    group *bucket = entry->value;
    member *added = AG_ARENA_NEW(arena, member, 1);
    added->part = part;
    *(bucket->last ? &bucket->last->next : &bucket->first) = added;
    bucket->last = added;
    bucket->after_count++;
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
        group *bucket = ag_map_get_id(&groups, (int64_t)before_keys[i]);
        if (bucket)
            bucket->before_count++;
    }
    for (size_t i = 0; i < before.count; i++) {
        group *bucket = ag_map_get_id(&groups, (int64_t)before_keys[i]);
        if (!bucket || !bucket->first || (by->condition == SAME_COUNT && bucket->before_count != bucket->after_count))
            continue;
        before.items[i].match = bucket->first->part;
        bucket->first->part->match = &before.items[i];
        bucket->first = bucket->first->next;
    }
    ag_map_free(&groups);
    ag_arena_free(&arena);
}

/* The scope of a query's stages is the address of the query, or of its match in the earlier run. */
static void set_scopes(ag_run_parts *run, bool is_before)
{
    AG_EACH (stage, run->stages) {
        const ag_part *query = ag_find_part(run->queries, stage->sql_id);
        stage->scope = (uintptr_t)(query && query->match && !is_before ? query->match : query);
    }
}

void ag_pair_parts(ag_run_parts *before, ag_run_parts *after)
{
    for (size_t i = 0; i < AG_COUNT(rules); i++)
        apply(&rules[i], before->queries, after->queries);
    set_scopes(before, true);
    set_scopes(after, false);
    for (size_t i = 0; i < AG_COUNT(rules); i++)
        apply(&rules[i], before->stages, after->stages);
}
