/* Task blocks, pages and quantiles in a real store, against an array and qsort. */
#include <math.h>

#include "base/files.h"
#include "store/task_cursor.h"
#include "store/task_quantiles.h"
#include "store/task_writer.h"
#include "tests/unit/support.h"
#include "tests/unit/values.h"

enum { CLOCK = 3000000, WIDE = 2, LARGE = 3, LARGE_COUNT = 140000 };

/* By stage id. WIDE has a random value of its own width in each metric; LARGE takes the cursor more than one round. */
static struct {
    size_t count;
    ag_task_row *items;
} stages[] = {{1}, {300}, {2 * AG_BLOCK_ROWS + 77}, {LARGE_COUNT}};

static uint64_t seed = 1;
static ag_arena arena;
static ag_reader reader = {.arena = &arena};

static int64_t below(size_t limit)
{
    return (int64_t)random_below(&seed, limit);
}

static ag_str random_accumulators(void)
{
    ag_accumulator first = {below(9), ag_arena_printf(&arena, "counter %d", (int)below(12)), AG_STR("1"),
                            ag_arena_printf(&arena, "%d", (int)below(200))};
    ag_buf encoded = {0};
    ag_value_encode(&ag_accumulator_list_type, &(ag_accumulator_list){&first, 1}, &encoded);
    ag_str copy = ag_arena_str(&arena, ag_buf_str(&encoded));
    ag_buf_free(&encoded);
    return copy;
}

static ag_task_row random_task(int64_t stage, int64_t index)
{
    static const char *const executors[] = {"1", "2", "10", "driver", "\xEF\xBF\xBD", "\xF0\x9F\x98\x80"};
    ag_task_row task = {3 * index + below(3), index, below(2), -1, 1000000 + below(1000000)};
    task.status = !index || below(3) ? AG_TASK_SUCCESS : below(AG_TASK_UNKNOWN);
    task.duration = ag_task_is_finished(task.status) ? below(5000) : 0;
    task.fetch_start = below(4) ? 0 : task.launch_time + below((size_t)task.duration + 1);
    task.has_metrics = ag_task_is_finished(task.status) || below(2);
    task.executor = ag_str_of(executors[below(AG_COUNT(executors))]);
    task.host = AG_STR("");
    if (task.status == AG_TASK_FAILED) /* long enough in WIDE to end blocks early */
        task.error = ag_arena_printf(&arena, "%*d", stage == WIDE ? 5000 : 1, (int)below(100000));
    if (!below(stage == LARGE ? 100 : 2))
        task.accumulators = random_accumulators();
    if (!task.has_metrics)
        return task;
    for (int i = 0; stage == WIDE && i < AG_TASK_METRIC_COUNT; i++)
        ((int64_t *)&task.metrics)[i] = (int64_t)random_next(&seed) >> i;
    task.metrics.run_time = below(3000);
    task.metrics.deserialize_time = below(2) * below(50);
    task.metrics.serialize_time = below(2);
    task.metrics.read.local_bytes = below((size_t)1 << 40);
    task.metrics.read.remote_bytes = below(3);
    return task;
}

/* Tasks end out of order. Halfway, the stage is written and then taken up again, as for tasks that outlive it. */
static void write_stage(ag_writer *writer, int64_t stage)
{
    size_t count = stages[stage].count;
    ag_task_row *tasks = stages[stage].items = ag_alloc(count * sizeof *tasks);
    for (size_t i = 0; i < count; i++) {
        size_t reach = below(1000) ? 30 : count, place = i - random_below(&seed, AG_MIN(i + 1, reach));
        tasks[i] = tasks[place];
        tasks[place] = random_task(stage, (int64_t)i);
    }
    ag_task_writer *rows = ag_task_writer_new(writer, stage, 1, true);
    for (size_t i = 0; i < count; i++) {
        ag_task_writer_add(rows, &tasks[i]);
        if (i == count / 3 || i == count / 2)
            ag_task_writer_flush(rows);
        if (i == count / 2) {
            ag_task_writer_free(rows);
            rows = ag_task_writer_new(writer, stage, 1, true);
        }
    }
    ag_task_writer_flush(rows);
    ag_task_writer_free(rows);
}

static int write_store(void **state)
{
    (void)state;
    ag_error err = {0};
    const char *directory = scratch_path("store");
    assert_true(ag_make_directory(directory, &err));
    ag_writer *writer = ag_writer_create(directory, &err);
    assert_non_null(writer);
    for (size_t stage = 0; stage < AG_COUNT(stages); stage++)
        write_stage(writer, (int64_t)stage);
    ag_write(writer, AG_SECRETS, AG_KEY(0), &(ag_stored_secrets){0});
    assert_true(ag_writer_finish(writer, &(ag_store_meta){0}, &err));
    ag_writer_free(writer);
    assert_non_null(reader.store = ag_store_open(directory, &err));
    return 0;
}

static int close_store(void **state)
{
    (void)state;
    ag_store_close(reader.store);
    return 0;
}

typedef struct {
    int64_t number;
    ag_str text;
    const ag_task_row *task;
} sort_key;

static int64_t stored_form(const ag_task_row *task, int column)
{
    int64_t value = ((const int64_t *)task)[column];
    return !task->has_metrics ? -1 : task->status == AG_TASK_SUCCESS ? value : -value - 1;
}

static sort_key key_of(const ag_task_row *task, ag_measure by)
{
    int64_t duration = ag_task_is_finished(task->status) ? task->duration : CLOCK - task->launch_time;
    int64_t fetching = task->fetch_start ? (duration ? task->launch_time + duration : CLOCK) - task->fetch_start : 0;
    int64_t idle =
        duration - fetching - task->metrics.run_time - task->metrics.deserialize_time - task->metrics.serialize_time;
    sort_key key = {.task = task};
    ag_accumulator_list list;
    switch (by.kind) {
    case AG_BY_COLUMN:
        key.number = ((const int64_t *)task)[by.column];
        break;
    case AG_BY_COLUMN_SUM:
        key.number = ((const int64_t *)task)[by.column] + ((const int64_t *)task)[by.other_column];
        break;
    case AG_BY_METRIC:
    case AG_BY_METRIC_SUM:
        key.number = stored_form(task, by.column) + (by.other_column ? stored_form(task, by.other_column) : 0);
        break;
    case AG_BY_DURATION:
        key.number = duration;
        break;
    case AG_BY_SCHEDULER_DELAY:
        key.number = task->has_metrics ? AG_MAX(idle, 0) : -1;
        break;
    case AG_BY_GETTING_RESULT_TIME:
        key.number = task->has_metrics ? fetching : -1;
        break;
    case AG_BY_STATUS:
        key.text = ag_str_of(ag_task_status_type.names[task->status]);
        break;
    case AG_BY_TEXT:
        key.text = (&task->executor)[by.column - AG_NUMBER_COLUMNS];
        break;
    case AG_BY_FIRST_ACCUMULATOR:
        if (ag_value_decode(&ag_accumulator_list_type, &list, task->accumulators, &arena))
            key.text = ag_arena_printf(&arena, "%.*s:%.*s", AG_FMT(list.items->name), AG_FMT(list.items->value));
    }
    return key;
}

static int compare_keys(const void *left, const void *right)
{
    const sort_key *a = left, *b = right;
    int order = a->number != b->number ? AG_COMPARE(a->number, b->number) : ag_str_compare(a->text, b->text);
    return order ? order : AG_COMPARE(a->task->id, b->task->id);
}

typedef AG_VEC(sort_key) sort_keys;

static sort_keys sorted_by(int64_t stage, ag_measure order)
{
    sort_keys keys = {0};
    AG_EACH (task, stages[stage])
        AG_PUSH(keys, key_of(task, order));
    AG_SORT(keys, compare_keys);
    return keys;
}

static void check_page(sort_keys keys, ag_task_query query)
{
    query.attempt = 1;
    query.clock = CLOCK;
    ag_task_cursor *cursor = ag_task_cursor_open(&reader, &query);
    int64_t place = 0;
    for (size_t i = 0; i < keys.count && place - query.offset < query.length; i++) {
        const ag_task_row *due = keys.items[query.direction == AG_DESCENDING ? keys.count - 1 - i : i].task;
        if ((query.statuses && !(query.statuses >> due->status & 1)) || place++ < query.offset)
            continue;
        const ag_task_row *found = ag_task_cursor_next(cursor);
        if (!found || !same_value(&ag_task_row_type, found, due))
            fail_msg("stage %d in order %d/%d, direction %d, statuses %u, from %d: row %d is wrong", (int)query.stage,
                     query.order.kind, query.order.column, query.direction, query.statuses, (int)query.offset,
                     (int)place - 1);
    }
    assert_null(ag_task_cursor_next(cursor));
    ag_task_cursor_close(cursor);
    assert_int_equal(reader.err.code, AG_OK);
}

static const ag_measure orders[] = {
    {AG_BY_COLUMN, AG_NUMBER_COLUMN(id)},
    AG_METRIC(run_time),
    {AG_BY_TEXT, AG_TEXT_COLUMN(executor)},
    {AG_BY_COLUMN, AG_NUMBER_COLUMN(attempt)},
    {AG_BY_COLUMN, AG_NUMBER_COLUMN(partition)},
    AG_METRIC(deserialize_cpu_time),
    AG_METRIC(write.records),
    AG_METRIC_SUM(read.local_bytes, read.remote_bytes),
    {AG_BY_DURATION},
    {AG_BY_SCHEDULER_DELAY},
    {AG_BY_GETTING_RESULT_TIME},
    {AG_BY_STATUS},
    {AG_BY_TEXT, AG_TEXT_COLUMN(error)},
    {AG_BY_FIRST_ACCUMULATOR, AG_TEXT_COLUMN(accumulators)},
};

static void pages_are_slices_of_the_sorted_filtered_tasks(void **state)
{
    (void)state;
    for (int64_t stage = 0; stage <= WIDE; stage++)
        for (const ag_measure *order = orders; order < orders + AG_COUNT(orders); order++) {
            sort_keys keys = sorted_by(stage, *order);
            check_page(keys, (ag_task_query){stage, .order = *order, .length = INT64_MAX});
            for (int round = 0; round < 12; round++)
                check_page(keys, (ag_task_query){stage, .order = *order, .direction = round % 2,
                                                 .statuses = round % 3 ? 0 : (uint32_t)below(64),
                                                 .offset = round < 4 ? round / 2 : below(keys.count + 2),
                                                 .length = round == 3 ? INT32_MAX : below(50)});
            check_page(keys, (ag_task_query){stage, .order = *order, .offset = INT64_MAX, .length = INT64_MAX});
            free(keys.items);
        }
}

static void deep_pages_go_on_where_a_round_ends(void **state)
{
    (void)state;
    static const int64_t offsets[] = {0, 131060, 131072, LARGE_COUNT - 5};
    for (const ag_measure *order = orders; order < orders + 3; order++) {
        sort_keys keys = sorted_by(LARGE, *order);
        for (size_t i = 0; i < 2 * AG_COUNT(offsets); i++)
            check_page(keys, (ag_task_query){LARGE, .order = *order, .direction = i % 2, .offset = offsets[i / 2],
                                             .length = 25});
        check_page(keys,
                   (ag_task_query){LARGE, .order = *order, .direction = AG_DESCENDING,
                                   .statuses = ~(1U << AG_TASK_GET_RESULT), .offset = 120000, .length = INT32_MAX});
        free(keys.items);
    }
}

static void check_quantiles(int64_t stage, ag_measure measure, ag_f64_list quantiles, ag_f64_list found)
{
    sort_keys keys = sorted_by(stage, measure);
    size_t negatives = 0, successes = 0;
    AG_EACH (key, keys) {
        negatives += key->number < 0;
        successes += key->task->status == AG_TASK_SUCCESS;
    }
    assert_int_equal(found.count, quantiles.count);
    for (size_t i = 0; i < quantiles.count; i++) {
        size_t place = negatives + AG_MIN((size_t)(quantiles.items[i] * (double)successes), successes - 1);
        assert_true(place < keys.count ? found.items[i] == (double)keys.items[place].number : isnan(found.items[i]));
    }
    free(keys.items);
}

static void quantiles_are_elements_of_the_sorted_columns(void **state)
{
    (void)state;
    double wanted[] = {0, 0.05, 0.25, 0.251, 0.5, 0.5, 0.999, 1, 7};
    ag_f64_list quantiles = {wanted, AG_COUNT(wanted)};
    ag_task_spread spread;
    for (int64_t stage = 0; stage <= LARGE; stage++) {
        assert_true(ag_task_quantiles(&reader, stage, 1, CLOCK, quantiles, &spread));
        check_quantiles(stage, (ag_measure)AG_METRIC(run_time), quantiles, spread.run_time);
        check_quantiles(stage, (ag_measure)AG_METRIC(deserialize_time), quantiles, spread.deserialize_time);
        check_quantiles(stage, (ag_measure)AG_METRIC(cpu_time), quantiles, spread.cpu_time);
        check_quantiles(stage, (ag_measure)AG_METRIC_SUM(read.local_bytes, read.remote_bytes), quantiles,
                        spread.read.bytes);
        check_quantiles(stage, (ag_measure){AG_BY_DURATION}, quantiles, spread.duration);
        check_quantiles(stage, (ag_measure){AG_BY_SCHEDULER_DELAY}, quantiles, spread.scheduler_delay);
        check_quantiles(stage, (ag_measure){AG_BY_GETTING_RESULT_TIME}, quantiles, spread.getting_result_time);
    }
    assert_false(ag_task_quantiles(&reader, 0, 0, CLOCK, quantiles, &spread));
    assert_int_equal(reader.err.code, AG_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_are_slices_of_the_sorted_filtered_tasks),
        cmocka_unit_test(deep_pages_go_on_where_a_round_ends),
        cmocka_unit_test(quantiles_are_elements_of_the_sorted_columns),
    };
    return cmocka_run_group_tests(tests, write_store, close_store);
}
