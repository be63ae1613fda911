#include "insight/cause/groups.h"

#include "insight/errors/pattern.h"

enum { MIXED_GROUPS = 100, MAX_HOSTS = 4096, MAX_NAME = 200 };

static ag_group *group_by_key(const ag_clues *clues)
{
    return ag_map_get(&clues->groups_by_key, ag_buf_str(&clues->key));
}

static ag_group *open_group(ag_clues *clues, ag_error_kind kind, ag_likeness likeness)
{
    ag_group *group = AG_ARENA_NEW(clues->arena, ag_group, 1);
    group->kind = kind;
    group->likeness = likeness;
    group->number = clues->groups.count;
    ag_map_put(&clues->groups_by_key, ag_arena_str(clues->arena, ag_buf_str(&clues->key)))->value = group;
    AG_PUSH(clues->groups, group);
    return group;
}

/* Keys begin with a letter that tells what they are made of. */
static void begin_key(ag_clues *clues, char letter, ag_error_kind kind)
{
    clues->key.len = 0;
    ag_buf_add_char(&clues->key, letter);
    ag_buf_add_char(&clues->key, (char)kind);
}

ag_str ag_exception_name(ag_str line)
{
    ag_str name = line;
    ag_str_split(&line, ':', &name);
    return ag_str_cut(name, MAX_NAME);
}

ag_group *ag_group_of(ag_clues *clues, const ag_error_text *error, size_t limit)
{
    /* What tells the kind may lie in a wrapper, in a part that the pattern masks, or below a loss's first line. */
    ag_error_kind kind = ag_kind_of(error);
    begin_key(clues, 'p', kind);
    ag_buf_add_char(&clues->key, (char)error->shape);
    ag_error_pattern(error->line, &clues->key);
    ag_group *group = group_by_key(clues);
    if (group || clues->groups.count < limit)
        return group ? group : open_group(clues, kind, AG_SAME_PATTERN);
    if (error->shape == AG_SHAPE_LOSS)
        return ag_group_variant(clues, NULL, kind, NULL);

    begin_key(clues, 'n', kind);
    ag_buf_add_str(&clues->key, ag_exception_name(error->line));
    group = group_by_key(clues);
    if (group || clues->groups.count < limit + MIXED_GROUPS)
        return group ? group : open_group(clues, kind, AG_SAME_NAME);
    return ag_group_variant(clues, NULL, AG_ERROR_EXCEPTION, NULL);
}

ag_group *ag_group_variant(ag_clues *clues, const ag_group *base, ag_error_kind kind, ag_group *cause)
{
    const ag_group *parts[] = {base, cause};
    begin_key(clues, 'v', kind);
    ag_buf_add(&clues->key, parts, sizeof parts);
    ag_group *group = group_by_key(clues);
    if (!group) {
        group = open_group(clues, kind, base ? base->likeness : AG_SAME_KIND);
        group->cause = cause;
    }
    return group;
}

uint64_t ag_pattern_hash(ag_clues *clues, ag_str line)
{
    clues->key.len = 0;
    ag_error_pattern(line, &clues->key);
    return ag_stable_hash(ag_buf_str(&clues->key), 0);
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

static void add_executor(ag_clues *clues, ag_group *group, ag_suspect *executor)
{
    AG_EACH (known, group->executors)
        if (*known == executor)
            return;
    AG_APPEND(clues->arena, group->executors, executor);
}

void ag_group_add(ag_clues *clues, ag_group *group, const ag_sighting *seen)
{
    if (!group->sightings || seen->time < group->first.time)
        group->first = *seen;
    if (!group->sightings || seen->time > group->last.time)
        group->last = *seen;
    group->sightings++;
    if (seen->executor && group->executors.count < AG_FEW_EXECUTORS)
        add_executor(clues, group, seen->executor);
}

void ag_group_add_host(ag_group *group, const ag_suspect *executor)
{
    if (!executor || !executor->host.len)
        return;
    ag_map *hosts = &group->hosts;
    ag_map_entry *entry =
        hosts->count < MAX_HOSTS ? ag_map_put(hosts, executor->host) : ag_map_find(hosts, executor->host);
    if (entry)
        entry->number++;
}

const ag_group *ag_first_cause(const ag_group *group)
{
    while (group->cause)
        group = group->cause;
    return group;
}

bool ag_follows_shutdown(const ag_clues *clues, const ag_group *group)
{
    return !group->has_failed_work && group->first.time > ag_or(clues->meta->summary.end_time, INT64_MAX);
}

void ag_drop_empty_groups(ag_clues *clues)
{
    size_t kept = 0;
    AG_EACH (group, clues->groups)
        if ((*group)->sightings)
            clues->groups.items[kept++] = *group;
    clues->groups.count = kept;
}
