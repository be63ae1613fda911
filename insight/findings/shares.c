#include "insight/findings/shares.h"

#include "base/map.h"
#include "schemas/session.h"

static ag_str user_of(ag_reader *reader, ag_link link, ag_map *known, ag_arena *arena)
{
    if (link.number == AG_NONE)
        return AG_NO_STR;
    ag_map_entry *entry = ag_map_put_id(known, 2 * link.number + (link.subject == AG_SUBJECT_THRIFT_OPERATION));
    if (!entry->value) {
        ag_arena scratch = {0};
        ag_operation operation;
        ag_str *user = entry->value = AG_ARENA_NEW(arena, ag_str, 1);
        if (ag_read_unmasked(reader, AG_OPERATIONS, AG_KEY(link.subject, link.number), &operation, &scratch))
            *user = ag_arena_str(arena, ag_mask_identifier(ag_reader_masker(reader), operation.user, &scratch));
        ag_arena_free(&scratch);
    }
    return *(const ag_str *)entry->value;
}

static ag_str name_of(ag_reader *reader, ag_division by, const ag_cost_part *part)
{
    ag_job job;
    ag_execution query;
    if (by == AG_BY_JOB && ag_read(reader, AG_JOBS, AG_KEY(part->id), &job))
        return ag_headline(ag_str_or(job.description, job.name));
    if (by == AG_BY_QUERY && ag_read(reader, AG_EXECUTIONS, AG_KEY(part->id), &query))
        return ag_headline(ag_str_or(query.description, AG_STR("")));
    return ag_str_or(part->user, AG_STR(""));
}

static int compare_parts(const void *left, const void *right)
{
    const ag_cost_part *a = left, *b = right;
    int order = AG_COMPARE(b->share, a->share);
    order = order ? order : AG_COMPARE(a->id, b->id);
    return order ? order : ag_str_compare(a->user, b->user);
}

ag_cost_part_list ag_divide_run(const ag_run_stats *stats, ag_division by, size_t limit, ag_arena *arena)
{
    ag_reader *reader = stats->app->reader;
    ag_cost_part_list parts = {0};
    ag_map places = {0}, users = {0};
    double whole = 0, rest = 0;
    AG_EACH (stage, stats->stages) {
        int64_t id = by == AG_BY_QUERY ? stage->sql_id : by == AG_BY_JOB ? stage->job : AG_NONE;
        ag_str user = by == AG_BY_USER ? user_of(reader, stage->operation, &users, arena) : AG_NO_STR;
        whole += (double)stage->whole_task_time;
        if ((id == AG_NONE && !user.len) || !stage->whole_task_time) {
            rest += (double)stage->whole_task_time;
            continue;
        }
        ag_map_entry *place = user.len ? ag_map_put(&places, user) : ag_map_put_id(&places, id);
        if (!place->number) {
            AG_APPEND(arena, parts, (ag_cost_part){id, user});
            place->number = (int64_t)parts.count;
        }
        AG_ASSERT(parts.items);
        parts.items[place->number - 1].share += (double)stage->whole_task_time;
    }
    ag_map_free(&places);
    ag_map_free(&users);
    AG_SORT(parts, compare_parts);
    ag_cost_part_list listed = {0};
    AG_EACH (part, parts)
        if (listed.count < limit)
            AG_APPEND(arena, listed,
                      (ag_cost_part){part->id, part->user, ag_arena_str(arena, name_of(reader, by, part)),
                                     part->share / whole});
        else
            rest += part->share;
    if (rest > 0 || !whole)
        AG_APPEND(arena, listed,
                  (ag_cost_part){AG_NONE, AG_NO_STR, AG_STR("all other work"), whole ? rest / whole : 1});
    return listed;
}
