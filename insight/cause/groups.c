#include "insight/cause/groups.h"

enum { MIXED_GROUPS = 100, MAX_HOSTS = 4096 };

static ag_group *group_by_key(const ag_run_errors *errors)
{
    return ag_map_get(&errors->groups_by_key, ag_buf_str(&errors->key));
}

static ag_group *open_group(ag_run_errors *errors, ag_error_kind kind, ag_grouping grouping)
{
    ag_group *group = AG_ARENA_NEW(errors->arena, ag_group, 1);
    group->kind = kind;
    group->grouping = grouping;
    group->number = errors->groups.count;
    ag_map_put(&errors->groups_by_key, ag_arena_str(errors->arena, ag_buf_str(&errors->key)))->value = group;
    AG_PUSH(errors->groups, group);
    return group;
}

/* Keys begin with a letter that tells what they are made of. */
static void begin_key(ag_run_errors *errors, char letter, ag_error_kind kind)
{
    errors->key.len = 0;
    ag_buf_add_char(&errors->key, letter);
    ag_buf_add_char(&errors->key, (char)kind);
}

ag_group *ag_group_of(ag_run_errors *errors, const ag_error_digest *error, size_t limit)
{
    ag_error_kind kind = (ag_error_kind)error->kind;
    begin_key(errors, 'p', kind);
    ag_buf_add(&errors->key, &(int64_t){ag_error_key(error)}, sizeof(int64_t));
    ag_group *group = group_by_key(errors);
    if (group || errors->groups.count < limit)
        return group ? group : open_group(errors, kind, AG_BY_PATTERN);
    if (error->shape == AG_SHAPE_LOSS)
        return ag_group_variant(errors, NULL, kind, NULL);

    begin_key(errors, 'n', kind);
    ag_buf_add(&errors->key, &error->name_hash, sizeof error->name_hash);
    group = group_by_key(errors);
    if (group || errors->groups.count < limit + MIXED_GROUPS)
        return group ? group : open_group(errors, kind, AG_BY_EXCEPTION);
    return ag_group_variant(errors, NULL, AG_ERROR_EXCEPTION, NULL);
}

ag_group *ag_group_variant(ag_run_errors *errors, const ag_group *base, ag_error_kind kind, ag_group *cause)
{
    const ag_group *parts[] = {base, cause};
    begin_key(errors, 'v', kind);
    ag_buf_add(&errors->key, parts, sizeof parts);
    ag_group *group = group_by_key(errors);
    if (!group) {
        group = open_group(errors, kind, base ? base->grouping : AG_BY_KIND);
        group->cause = cause;
    }
    return group;
}

void ag_sample_add(ag_id_sample *sample, int64_t id, ag_arena *arena)
{
    ag_i64_list *ids = &sample->ids;
    sample->count++;
    if (ids->count < AG_MAX_SAMPLE_IDS)
        AG_APPEND(arena, *ids, id);
    else if (id >= ids->items[ids->count - 1])
        return;
    size_t place = ids->count - 1;
    for (; place && ids->items[place - 1] > id; place--)
        ids->items[place] = ids->items[place - 1];
    ids->items[place] = id;
}

static void add_executor(ag_run_errors *errors, ag_group *group, ag_known_executor *executor)
{
    AG_EACH (known, group->executors)
        if (*known == executor)
            return;
    AG_APPEND(errors->arena, group->executors, executor);
}

void ag_group_add(ag_run_errors *errors, ag_group *group, const ag_occurrence *seen)
{
    if (!group->occurrences || seen->time < group->first.time)
        group->first = *seen;
    if (!group->occurrences || seen->time > group->last.time)
        group->last = *seen;
    group->occurrences++;
    if (seen->executor && group->executors.count < AG_MAX_GROUP_EXECUTORS)
        add_executor(errors, group, seen->executor);
}

void ag_group_add_host(ag_group *group, const ag_known_executor *executor)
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

bool ag_follows_shutdown(const ag_run_errors *errors, const ag_group *group)
{
    return !group->has_failed_work && group->first.time > ag_or(errors->meta->summary.end_time, INT64_MAX);
}

void ag_drop_empty_groups(ag_run_errors *errors)
{
    size_t kept = 0;
    AG_EACH (group, errors->groups)
        if ((*group)->occurrences)
            errors->groups.items[kept++] = *group;
    errors->groups.count = kept;
}
