#include "insight/core/walk.h"

#include "insight/core/ends.h"
#include "schemas/diagnosis.h"
#include "store/task_measure.h"

_Static_assert(AG_WALK_COLUMNS <= 64, "a bit for each column");

static ag_walk *begin(const ag_app_reader *app, ag_table directories, ag_key stage)
{
    ag_walk *walk = AG_NEW(ag_walk);
    walk->block.reader = app->reader;
    walk->app = *app;
    walk->block.stage = stage.numbers[0];
    walk->block.attempt = stage.numbers[1];
    /* A scan must look into each of the store's files, which a read of one key need not. */
    if (stage.count < 2)
        walk->stages = ag_scan_begin(app->reader, directories, stage, AG_ASCENDING);
    else if (!ag_read_into(app->reader, directories, stage, &walk->directory, &walk->arena))
        walk->directory.count = 0;
    walk->skips_successes = directories == AG_UNSUCCESSFUL_DIRECTORIES;
    if (!stage.count && !walk->skips_successes)
        walk->block.heads = ag_scan_begin(app->reader, AG_TASK_BLOCKS, AG_NO_KEY, AG_ASCENDING);
    return walk;
}

ag_walk *ag_walk_begin(const ag_app_reader *app, ag_key stage)
{
    return begin(app, AG_TASK_DIRECTORIES, stage);
}

ag_walk *ag_walk_begin_unsuccessful(const ag_app_reader *app, ag_key stage)
{
    return begin(app, AG_UNSUCCESSFUL_DIRECTORIES, stage);
}

static const ag_task_block_info *next_info(ag_walk *walk)
{
    while (walk->next >= walk->directory.count) {
        ag_task_block_release(&walk->block);
        if (!walk->stages || !ag_scan_next(walk->stages, &walk->directory))
            return NULL;
        walk->block.stage = ag_scan_number(walk->stages, 0);
        walk->block.attempt = ag_scan_number(walk->stages, 1);
        walk->next = 0;
    }
    return &walk->directory.items[walk->next++];
}

static bool load(ag_walk *walk)
{
    walk->decoded = 0;
    walk->deadline = AG_NONE;
    if (!ag_task_block_load(&walk->block, (int64_t)walk->next - 1))
        return false;
    if (walk->block.rows >= walk->stride) {
        walk->stride = walk->block.rows + 8; /* The gap keeps the columns out of each other's cache sets. */
        walk->values = ag_realloc(walk->values, AG_WALK_COLUMNS * walk->stride * sizeof *walk->values);
        walk->cache = ag_realloc(walk->cache, AG_TEXT_COLUMNS * walk->stride * sizeof *walk->cache);
    }
    return true;
}

bool ag_walk_next(ag_walk *walk)
{
    const ag_task_block_info *info = next_info(walk);
    while (info && walk->skips_successes && !info->unsuccessful)
        info = next_info(walk);
    return info && load(walk);
}

bool ag_walk_to_task(ag_walk *walk, int64_t id, size_t *row)
{
    for (const ag_task_block_info *info; (info = next_info(walk));)
        if (info->first_id <= id && id <= info->last_id && load(walk))
            for (*row = 0; *row < walk->block.rows; ++*row)
                if (AG_CELL(walk, id, *row) == id)
                    return true;
    return false;
}

void ag_walk_end(ag_walk *walk)
{
    ag_task_block_release(&walk->block);
    ag_scan_end(walk->stages);
    ag_scan_end(walk->block.heads);
    ag_arena_free(&walk->arena);
    free(walk->values);
    free(walk->cache);
    free(walk);
}

ag_str ag_read_task_error(const ag_app_reader *app, ag_key stage, int64_t task)
{
    size_t row;
    ag_str error = AG_NO_STR;
    ag_walk *walk = ag_walk_begin(app, stage);
    if (ag_walk_to_task(walk, task, &row))
        error = ag_arena_str(app->reader->arena, ag_walk_text(walk, AG_TEXT_COLUMN(error), row));
    ag_walk_end(walk);
    return error;
}

/* Text codes, statuses and kinds index arrays, so a damaged store must not put them out of range. */
static void check_below(ag_walk *walk, int64_t *values, uint64_t limit)
{
    for (size_t row = 0; row < walk->block.rows; row++)
        if ((uint64_t)values[row] >= limit)
            values[row] = ag_reader_damaged(walk->block.reader, AG_TASK_BLOCKS);
}

int64_t ag_walk_deadline(ag_walk *walk)
{
    if (walk->deadline == AG_NONE)
        walk->deadline = ag_task_deadline(&walk->app, walk->block.stage, walk->block.attempt);
    return walk->deadline;
}

void ag_walk_decode(ag_walk *walk, int column)
{
    int64_t *values = walk->values + (size_t)column * walk->stride;
    size_t rows = walk->block.rows;
    walk->decoded |= UINT64_C(1) << column;
    if (column == AG_END_TIME) {
        for (size_t row = 0; row < rows; row++)
            values[row] = AG_CELL(walk, launch_time, row) + ag_walk_number(walk, AG_TIME_TAKEN, row);
    } else if (column == AG_TIME_TAKEN) {
        ag_task_block_column(&walk->block, AG_NUMBER_COLUMN(duration), values);
        for (size_t row = 0; row < rows; row++) {
            if (!ag_task_is_finished(AG_CELL(walk, status, row)))
                values[row] = ag_walk_deadline(walk) - AG_CELL(walk, launch_time, row);
            values[row] = AG_MAX(values[row], 0);
        }
    } else {
        ag_task_block_column(&walk->block, column, values);
        if (column == AG_NUMBER_COLUMN(status))
            check_below(walk, values, AG_TASK_UNKNOWN);
        if (column == AG_NUMBER_COLUMN(digest.kind))
            check_below(walk, values, AG_ERROR_KINDS);
        if (column >= AG_NUMBER_COLUMNS) {
            check_below(walk, values, rows + 1);
            memset(walk->cache + (size_t)(column - AG_NUMBER_COLUMNS) * walk->stride, 0, (rows + 1) * sizeof(void *));
        }
    }
}

ag_error_digest ag_walk_digest(ag_walk *walk, size_t row)
{
    return (ag_error_digest){AG_CELL(walk, digest.kind, row), AG_CELL(walk, digest.shape, row),
                             AG_CELL(walk, digest.name_hash, row), AG_CELL(walk, digest.pattern_hash, row)};
}
