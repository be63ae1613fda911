/* Cached RDDs, and the memory that blocks take on executors. Spark logs block updates only when asked to. */
#include "schemas/storage.h"

#include <inttypes.h>

#include "replay/state/live.h"

typedef struct {
    int64_t sequence; /* Partitions are listed in order of first appearance. */
    int64_t index, memory_used, disk_used;
    AG_VEC(ag_str) executors;
} partition;

typedef struct {
    int64_t memory_used, disk_used, on_heap_used, off_heap_used;
    bool is_shown;
} holder_use;

typedef struct {
    holder_use use;
    ag_map partitions; /* These are the ones that it has now, by index. */
} holder;

typedef struct {
    ag_rdd_info info;
    int64_t memory_used, disk_used, partitions_seen;
    ag_map partitions; /* by index; one without executors is not cached */
    ag_map holders;    /* by executor id */
    ag_arena arena;
} live_rdd;

static bool is_valid(const ag_storage_level *level)
{
    return (level->memory || level->disk) && level->replication > 0;
}

static void add_clamped(int64_t *total, int64_t change)
{
    *total = AG_MAX(*total + change, 0);
}

void ag_storage_track(ag_state *state, const ag_rdd_info *info)
{
    if (!is_valid(&info->level) || ag_map_find_id(&state->rdds, info->id))
        return;
    live_rdd *rdd = ag_map_put_id(&state->rdds, info->id)->value = AG_NEW(live_rdd);
    rdd->info = *info;
    ag_value_own(&ag_rdd_info_type, &rdd->info, &rdd->arena);
}

static void free_rdd(live_rdd *rdd)
{
    AG_MAP_EACH (entry, &rdd->partitions)
        free(((partition *)entry->value)->executors.items);
    AG_MAP_EACH (entry, &rdd->holders)
        ag_map_free(&((holder *)entry->value)->partitions);
    ag_map_free(&rdd->partitions);
    ag_map_free(&rdd->holders);
    ag_arena_free(&rdd->arena);
    free(rdd);
}

static ag_str *place_of(const partition *part, ag_str executor)
{
    AG_EACH (held_by, part->executors)
        if (ag_str_eq(*held_by, executor))
            return held_by;
    return NULL;
}

static void remove_from(partition *part, ag_str *place)
{
    memmove(place, place + 1, (size_t)(part->executors.items + --part->executors.count - place) * sizeof *place);
}

static ag_map_entry *holder_for(live_rdd *rdd, ag_str executor)
{
    ag_map_entry *entry = ag_map_put(&rdd->holders, executor);
    if (!entry->value) {
        entry->text = ag_arena_str(&rdd->arena, executor);
        entry->value = AG_ARENA_NEW(&rdd->arena, holder, 1);
    }
    return entry;
}

void ag_storage_drop_executor(ag_state *state, ag_str executor)
{
    AG_MAP_EACH (entry, &state->rdds) {
        live_rdd *rdd = entry->value;
        holder *held = ag_map_get(&rdd->holders, executor);
        if (!held)
            continue;
        held->use = (holder_use){0};
        AG_MAP_EACH (cached, &held->partitions) {
            partition *part = cached->value;
            int64_t memory = part->memory_used / (int64_t)part->executors.count,
                    disk = part->disk_used / (int64_t)part->executors.count;
            add_clamped(&rdd->memory_used, -memory);
            add_clamped(&rdd->disk_used, -disk);
            part->memory_used -= memory;
            part->disk_used -= disk;
            remove_from(part, place_of(part, executor));
        }
        ag_map_free(&held->partitions);
    }
}

static void charge(ag_live_executor *executor, bool is_off_heap, int64_t heap, int64_t memory, int64_t disk)
{
    if (executor->has_memory)
        add_clamped(is_off_heap ? &executor->memory.used_off_heap : &executor->memory.used_on_heap, heap);
    add_clamped(&executor->record.memory_used, memory);
    add_clamped(&executor->record.disk_used, disk);
}

/* Returns the change in the executor's count of blocks. */
static int update_partition(live_rdd *rdd, int64_t index, const ag_map_entry *executor, bool is_held, int64_t memory,
                            int64_t disk)
{
    ag_map_entry *entry = ag_map_put_id(&rdd->partitions, index);
    partition *part = entry->value ? entry->value : (entry->value = AG_ARENA_NEW(&rdd->arena, partition, 1));
    if (!part->executors.count)
        *part = (partition){rdd->partitions_seen++, index, .executors = part->executors};
    add_clamped(&part->memory_used, memory);
    add_clamped(&part->disk_used, disk);
    ag_map *own = &((holder *)executor->value)->partitions;
    ag_map_entry *place = ag_map_find_id(own, index);
    if (is_held && !place) {
        AG_PUSH(part->executors, executor->text);
        ag_map_put_id(own, index)->value = part;
    } else if (!is_held && place) {
        remove_from(part, place_of(part, executor->text));
        ag_map_remove(own, place);
    }
    return is_held ? !place : -1;
}

static void update_holder(holder_use *held, ag_live_executor *executor, bool is_off_heap, int64_t memory, int64_t disk)
{
    executor->memory_left = executor->record.max_memory - executor->record.memory_used;
    executor->on_heap_left = executor->memory.total_on_heap - executor->memory.used_on_heap;
    executor->off_heap_left = executor->memory.total_off_heap - executor->memory.used_off_heap;
    if (executor->record.rdd_blocks <= 0) {
        *held = (holder_use){0};
        return;
    }
    held->is_shown = true;
    add_clamped(&held->memory_used, memory);
    add_clamped(&held->disk_used, disk);
    if (executor->has_memory)
        add_clamped(is_off_heap ? &held->off_heap_used : &held->on_heap_used, memory);
}

static bool parse_rdd_block(ag_str name, int64_t *rdd, int64_t *index)
{
    ag_str rest = ag_str_from(name, strlen("rdd_")), first;
    return ag_str_starts(name, "rdd_") && ag_str_split(&rest, '_', &first) && ag_str_to_i64(first, rdd) &&
           ag_str_to_i64(rest, index);
}

void ag_on_block_updated(ag_state *state, const ag_block_info *event)
{
    int64_t id, index;
    bool is_rdd = parse_rdd_block(event->block, &id, &index);
    if (!is_rdd && !ag_str_starts(event->block, "broadcast_"))
        return;
    const ag_storage_level *level = &event->level;
    int64_t memory = level->memory ? event->memory_size : -event->memory_size,
            disk = level->disk ? event->disk_size : -event->disk_size;
    ag_live_executor *executor = ag_map_get(&state->executors, event->manager.executor);
    if (executor)
        charge(executor, level->off_heap, memory, memory, disk);
    live_rdd *rdd = is_rdd ? ag_map_get_id(&state->rdds, id) : NULL;
    if (!rdd)
        return;
    add_clamped(&rdd->memory_used, memory);
    add_clamped(&rdd->disk_used, disk);
    const ag_map_entry *held = holder_for(rdd, event->manager.executor);
    int blocks = update_partition(rdd, index, held, is_valid(level), memory, disk);
    if (executor) {
        executor->record.rdd_blocks += blocks;
        update_holder(&((holder *)held->value)->use, executor, level->off_heap, memory, disk);
    }
}

void ag_on_rdd_unpersisted(ag_state *state, int64_t id)
{
    live_rdd *rdd = ag_map_remove(&state->rdds, ag_map_find_id(&state->rdds, id));
    if (!rdd)
        return;
    ag_live_executor *executor;
    AG_MAP_EACH (entry, &rdd->partitions)
        AG_EACH (held_by, ((const partition *)entry->value)->executors)
            if ((executor = ag_map_get(&state->executors, *held_by)))
                executor->record.rdd_blocks--;
    bool is_off_heap = rdd->info.level.off_heap;
    AG_MAP_EACH (entry, &rdd->holders) {
        const holder_use *held = &((const holder *)entry->value)->use;
        if ((executor = ag_map_get(&state->executors, entry->text)))
            charge(executor, is_off_heap, is_off_heap ? -held->off_heap_used : -held->on_heap_used, -held->memory_used,
                   -held->disk_used);
    }
    free_rdd(rdd);
}

static ag_str describe_level(ag_storage_level level, ag_arena *arena)
{
    const char *memory = level.off_heap ? "Memory (off heap) " : "Memory ";
    return ag_arena_printf(arena, "%s%s%s %" PRId64 "x Replicated", level.disk ? "Disk " : "",
                           level.memory ? memory : "", level.deserialized ? "Deserialized" : "Serialized",
                           level.replication);
}

static ag_rdd_partition_list list_partitions(const live_rdd *rdd, ag_arena *arena)
{
    AG_VEC(partition) cached = {0};
    AG_MAP_EACH (entry, &rdd->partitions)
        if (((const partition *)entry->value)->executors.count)
            AG_PUSH(cached, *(const partition *)entry->value);
    AG_SORT(cached, ag_compare_i64s);
    ag_rdd_partition_list list = {0};
    AG_EACH (part, cached) {
        ag_storage_level level = {part->disk_used > 0, part->memory_used > 0, rdd->info.level.off_heap,
                                  part->memory_used > 0 && rdd->info.level.deserialized,
                                  (int64_t)part->executors.count};
        ag_str name = ag_arena_printf(arena, "rdd_%" PRId64 "_%" PRId64, rdd->info.id, part->index);
        AG_APPEND(arena, list,
                  (ag_rdd_partition){name,
                                     describe_level(level, arena),
                                     part->memory_used,
                                     part->disk_used,
                                     {part->executors.items, part->executors.count}});
    }
    free(cached.items);
    return list;
}

static ag_rdd_holder_list list_holders(const ag_state *state, const live_rdd *rdd)
{
    ag_str_list ids = {0};
    AG_MAP_EACH (entry, &rdd->holders)
        if (((const holder *)entry->value)->use.is_shown)
            AG_APPEND(state->scratch, ids, entry->text);
    AG_SORT(ids, ag_compare_strs);
    ag_rdd_holder_list list = {0};
    AG_EACH (id, ids) {
        const holder_use *held = &((const holder *)ag_map_get(&rdd->holders, *id))->use;
        const ag_live_executor *executor = ag_map_get(&state->executors, *id); /* A removed one is not shown. */
        ag_rdd_holder shown = {ag_str_or(executor->record.host_port, executor->host),
                               held->memory_used,
                               executor->memory_left,
                               held->disk_used,
                               held->on_heap_used,
                               held->off_heap_used,
                               executor->on_heap_left,
                               executor->off_heap_left};
        if (!executor->has_memory)
            shown.on_heap_used = shown.off_heap_used = shown.on_heap_remaining = shown.off_heap_remaining = AG_NONE;
        AG_APPEND(state->scratch, list, shown);
    }
    return list;
}

size_t ag_storage_block_count(const ag_state *state)
{
    size_t count = 0;
    AG_MAP_EACH (entry, &state->rdds)
        count += ((const live_rdd *)entry->value)->partitions.count;
    return count;
}

void ag_storage_flush(const ag_state *state)
{
    AG_MAP_EACH (entry, &state->rdds) {
        const live_rdd *rdd = entry->value;
        ag_rdd_partition_list partitions = list_partitions(rdd, state->scratch);
        ag_rdd record = {rdd->info.id,
                         rdd->info.name,
                         rdd->info.partitions,
                         (int64_t)partitions.count,
                         describe_level(rdd->info.level, state->scratch),
                         rdd->memory_used,
                         rdd->disk_used,
                         list_holders(state, rdd),
                         partitions};
        ag_write(state->writer, AG_RDDS, AG_KEY(record.id), &record);
        ag_arena_reset(state->scratch);
    }
}

void ag_storage_free(ag_state *state)
{
    AG_MAP_EACH (entry, &state->rdds)
        free_rdd(entry->value);
    ag_map_free(&state->rdds);
}
