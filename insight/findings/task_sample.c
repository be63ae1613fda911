#include "insight/findings/task_sample.h"

#include "base/map.h"
#include "base/select.h"
#include "insight/walk.h"
#include "store/task_measure.h"

typedef struct {
    int32_t place;
    int64_t cold_tasks_left;
} worker;

static worker *worker_of(ag_walk *walk, size_t row, const ag_outline *outline, ag_map *workers, ag_arena *arena)
{
    void **note = ag_walk_note(walk, AG_TEXT_COLUMN(executor), row);
    if (*note)
        return *note;
    const ag_executor_life *life = ag_find_life(outline->lives, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row));
    int32_t place = (int32_t)(life ? (size_t)(life - outline->lives.items) : outline->lives.count);
    ag_map_entry *entry = ag_map_put_id(workers, place);
    if (!entry->value) {
        entry->value = AG_ARENA_NEW(arena, worker, 1);
        *(worker *)entry->value =
            (worker){place, life && life->cores > 0 ? life->cores / outline->task_cores : INT64_MAX};
    }
    return *note = entry->value;
}

static ag_sampled_task task_in(ag_walk *walk, size_t row, worker *own)
{
    bool is_running = !ag_task_is_finished(AG_CELL(walk, status, row));
    return (ag_sampled_task){
        .id = AG_CELL(walk, id, row),
        .end = ag_walk_number(walk, AG_END_TIME, row),
        .time = is_running ? ag_walk_number(walk, AG_TIME_TAKEN, row) : AG_MAX(AG_CELL(walk, metrics.run_time, row), 0),
        .loads = {AG_CELL(walk, metrics.input.bytes, row) + AG_CELL(walk, metrics.read.local_bytes, row) +
                      AG_CELL(walk, metrics.read.remote_bytes, row),
                  AG_CELL(walk, metrics.input.records, row) + AG_CELL(walk, metrics.read.records, row),
                  AG_CELL(walk, metrics.output.records, row) + AG_CELL(walk, metrics.write.records, row)},
        .executor = own->place,
        .is_running = is_running,
        .is_cold = own->cold_tasks_left-- > 0,
    };
}

/* The lower one, so that of two tasks the slower can stand out. */
static int64_t median_of(const ag_task_sample *sample, size_t offset, int64_t *room)
{
    size_t count = 0;
    AG_EACH (task, sample->tasks)
        if (!task->is_running)
            room[count++] = *(const int64_t *)((const char *)task + offset);
    int64_t median;
    ag_select(room, count, &(size_t){(count - 1) / 2}, 1, &median);
    return median;
}

bool ag_sample_tasks(ag_task_sample *sample, const ag_outline *outline, const ag_stage_outline *stage)
{
    ag_map workers = {0};
    ag_arena arena = {0};
    size_t succeeded = 0;
    sample->tasks.count = 0;
    ag_walk *walk = ag_walk_begin(outline->lens, AG_KEY(stage->id, stage->attempt));
    while (ag_walk_next(walk))
        for (size_t row = 0; row < walk->block.rows; row++) {
            int64_t status = AG_CELL(walk, status, row);
            succeeded += status == AG_TASK_SUCCESS;
            if (status == AG_TASK_SUCCESS || (stage->is_active && !ag_task_is_finished(status)))
                AG_PUSH(sample->tasks, task_in(walk, row, worker_of(walk, row, outline, &workers, &arena)));
        }
    ag_walk_end(walk);
    if (succeeded) {
        int64_t *room = ag_arena_take(&arena, succeeded * sizeof *room);
        sample->median.time = median_of(sample, offsetof(ag_sampled_task, time), room);
        for (size_t load = 0; load < AG_LOADS; load++)
            sample->median.loads[load] =
                median_of(sample, offsetof(ag_sampled_task, loads) + load * sizeof *room, room);
    }
    ag_map_free(&workers);
    ag_arena_free(&arena);
    return succeeded;
}
