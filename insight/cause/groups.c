#include "insight/cause/groups.h"

#include "insight/cause/pattern.h"

enum { MIXED_GROUPS = 100, MOST_HOSTS = 4096, LONGEST_NAME = 200 };

static ag_group *group_by_key(const ag_evidence *evidence)
{
    return ag_map_get(&evidence->groups_by_key, ag_buf_str(&evidence->key));
}

static ag_group *open_group(ag_evidence *evidence, ag_error_kind kind, ag_likeness likeness)
{
    ag_group *group = AG_ARENA_NEW(evidence->arena, ag_group, 1);
    group->kind = kind;
    group->likeness = likeness;
    group->number = evidence->groups.count;
    ag_map_put(&evidence->groups_by_key, ag_arena_str(evidence->arena, ag_buf_str(&evidence->key)))->value = group;
    AG_PUSH(evidence->groups, group);
    return group;
}

/* Keys begin with a letter that tells what they are made of. */
static void begin_key(ag_evidence *evidence, char letter, int number)
{
    evidence->key.len = 0;
    ag_buf_add_char(&evidence->key, letter);
    ag_buf_add_char(&evidence->key, (char)number);
}

ag_str ag_exception_name(ag_str line)
{
    ag_str name = line;
    ag_str_split(&line, ':', &name);
    return ag_str_cut(name, LONGEST_NAME);
}

ag_group *ag_group_of(ag_evidence *evidence, const ag_error_text *error, size_t limit)
{
    /* What tells one loss from another may lie far below its first line. */
    bool is_loss = error->shape == AG_SHAPE_LOSS;
    begin_key(evidence, is_loss ? 'l' : 'p', is_loss ? (int)ag_kind_of(error) : (int)error->shape);
    ag_error_pattern(error->line, &evidence->key);
    ag_group *group = group_by_key(evidence);
    if (group || evidence->groups.count < limit)
        return group ? group : open_group(evidence, ag_kind_of(error), AG_SAME_PATTERN);
    if (is_loss)
        return ag_group_variant(evidence, NULL, ag_kind_of(error), NULL);

    begin_key(evidence, 'n', (int)error->shape);
    ag_buf_add_str(&evidence->key, ag_exception_name(error->line));
    group = group_by_key(evidence);
    if (group || evidence->groups.count < limit + MIXED_GROUPS)
        return group ? group : open_group(evidence, ag_kind_of(error), AG_SAME_NAME);
    return ag_group_variant(evidence, NULL, AG_ERROR_EXCEPTION, NULL);
}

ag_group *ag_group_variant(ag_evidence *evidence, const ag_group *base, ag_error_kind kind, ag_group *cause)
{
    const ag_group *parts[] = {base, cause};
    begin_key(evidence, 'v', (int)kind);
    ag_buf_add(&evidence->key, parts, sizeof parts);
    ag_group *group = group_by_key(evidence);
    if (!group) {
        group = open_group(evidence, kind, base ? base->likeness : AG_SAME_KIND);
        group->cause = cause;
    }
    return group;
}

uint64_t ag_pattern_hash(ag_evidence *evidence, ag_str line)
{
    evidence->key.len = 0;
    ag_error_pattern(line, &evidence->key);
    return ag_stable_hash(ag_buf_str(&evidence->key), 0);
}

void ag_sample_add(ag_id_sample *sample, int64_t id, ag_arena *arena)
{
    ag_i64_list *ids = &sample->ids;
    sample->count++;
    if (ids->count < AG_FEW_IDS)
        AG_APPEND(arena, *ids, id);
    else if (id >= ids->items[ids->count - 1])
        return;
    size_t place = ids->count - 1;
    for (; place && ids->items[place - 1] > id; place--)
        ids->items[place] = ids->items[place - 1];
    ids->items[place] = id;
}

static void add_executor(ag_evidence *evidence, ag_group *group, ag_suspect *executor)
{
    AG_EACH (known, group->executors)
        if (*known == executor)
            return;
    AG_APPEND(evidence->arena, group->executors, executor);
}

void ag_group_add(ag_evidence *evidence, ag_group *group, const ag_sighting *seen)
{
    if (!group->sightings || seen->time < group->first.time)
        group->first = *seen;
    if (!group->sightings || seen->time > group->last.time)
        group->last = *seen;
    group->sightings++;
    if (seen->executor && group->executors.count < AG_FEW_EXECUTORS)
        add_executor(evidence, group, seen->executor);
}

void ag_group_add_host(ag_group *group, const ag_suspect *executor)
{
    if (!executor || !executor->host.len)
        return;
    ag_map *hosts = &group->hosts;
    ag_map_entry *entry =
        hosts->count < MOST_HOSTS ? ag_map_put(hosts, executor->host) : ag_map_find(hosts, executor->host);
    if (entry)
        entry->number++;
}

void ag_drop_empty_groups(ag_evidence *evidence)
{
    size_t kept = 0;
    AG_EACH (group, evidence->groups)
        if ((*group)->sightings)
            evidence->groups.items[kept++] = *group;
    evidence->groups.count = kept;
}
