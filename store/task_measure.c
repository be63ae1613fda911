#include "store/task_measure.h"

int64_t ag_task_duration(const ag_task_row *task, int64_t clock)
{
    return ag_task_is_finished(task->status) ? task->duration : AG_MAX(clock - task->launch_time, 0);
}

int64_t ag_task_getting_result_time(const ag_task_row *task, int64_t clock)
{
    if (task->fetch_start <= 0)
        return 0;
    int64_t duration = ag_task_duration(task, clock);
    return (duration > 0 ? task->launch_time + duration : clock) - task->fetch_start;
}

int64_t ag_task_scheduler_delay(const ag_task_row *task, int64_t clock)
{
    const ag_task_metrics *metrics = &task->metrics;
    int64_t busy = metrics->run_time + metrics->deserialize_time + metrics->serialize_time;
    int64_t delay = ag_task_duration(task, clock) - busy - ag_task_getting_result_time(task, clock);
    return AG_MAX(delay, 0);
}

static bool is_always(const ag_task_block *block, int column, int64_t value)
{
    return !block->columns[column].width && block->columns[column].minimum == value;
}

static void measure_metric(ag_task_block *block, int column, int64_t *values)
{
    ag_task_block_column(block, column, values);
    if (is_always(block, AG_NUMBER_COLUMN(status), AG_TASK_SUCCESS) &&
        is_always(block, AG_NUMBER_COLUMN(has_metrics), true))
        return;
    /* A start that was logged late already says SUCCESS, so even such a task lacks metrics if its end is lost. */
    int64_t statuses[AG_BLOCK_ROWS], has_metrics[AG_BLOCK_ROWS];
    ag_task_block_column(block, AG_NUMBER_COLUMN(status), statuses);
    ag_task_block_column(block, AG_NUMBER_COLUMN(has_metrics), has_metrics);
    for (size_t row = 0; row < block->rows; row++) /* No metrics means zeros, which come to -1. */
        values[row] = statuses[row] == AG_TASK_SUCCESS && has_metrics[row] ? values[row] : ~values[row];
}

static void measure_time(ag_task_block *block, ag_measure_kind kind, int64_t clock, int64_t *values)
{
    enum { STATUS, LAUNCH, FETCH, HAS_METRICS, RUN, DESERIALIZE, SERIALIZE, INPUTS };
    static const int columns[INPUTS] = {AG_NUMBER_COLUMN(status),
                                        AG_NUMBER_COLUMN(launch_time),
                                        AG_NUMBER_COLUMN(fetch_start),
                                        AG_NUMBER_COLUMN(has_metrics),
                                        AG_NUMBER_COLUMN(metrics.run_time),
                                        AG_NUMBER_COLUMN(metrics.deserialize_time),
                                        AG_NUMBER_COLUMN(metrics.serialize_time)};
    int64_t inputs[INPUTS][AG_BLOCK_ROWS];
    for (int i = 0; i < (kind == AG_BY_SCHEDULER_DELAY ? INPUTS : RUN); i++)
        ag_task_block_column(block, columns[i], inputs[i]);
    ag_task_block_column(block, AG_NUMBER_COLUMN(duration), values);
    ag_task_row task = {0};
    for (size_t row = 0; row < block->rows; row++) {
        task.status = inputs[STATUS][row];
        task.launch_time = inputs[LAUNCH][row];
        task.fetch_start = inputs[FETCH][row];
        task.duration = values[row];
        if (kind == AG_BY_DURATION)
            values[row] = ag_task_duration(&task, clock);
        else if (!inputs[HAS_METRICS][row])
            values[row] = -1;
        else if (kind == AG_BY_GETTING_RESULT_TIME)
            values[row] = ag_task_getting_result_time(&task, clock);
        else {
            task.metrics.run_time = inputs[RUN][row];
            task.metrics.deserialize_time = inputs[DESERIALIZE][row];
            task.metrics.serialize_time = inputs[SERIALIZE][row];
            values[row] = ag_task_scheduler_delay(&task, clock);
        }
    }
}

void ag_measure_block(ag_task_block *block, ag_measure measure, int64_t clock, int64_t values[AG_BLOCK_ROWS])
{
    int64_t others[AG_BLOCK_ROWS];
    switch (measure.kind) {
    case AG_BY_COLUMN_SUM:
        ag_task_block_column(block, measure.column, values);
        ag_task_block_column(block, measure.other_column, others);
        for (size_t row = 0; row < block->rows; row++)
            values[row] += others[row];
        break;
    case AG_BY_METRIC:
        measure_metric(block, measure.column, values);
        break;
    case AG_BY_METRIC_SUM:
        measure_metric(block, measure.column, values);
        measure_metric(block, measure.other_column, others);
        for (size_t row = 0; row < block->rows; row++)
            values[row] += others[row];
        break;
    case AG_BY_DURATION:
    case AG_BY_SCHEDULER_DELAY:
    case AG_BY_GETTING_RESULT_TIME:
        measure_time(block, measure.kind, clock, values);
        break;
    case AG_BY_STATUS: /* by name, and the names' first letters differ */
        ag_task_block_column(block, AG_NUMBER_COLUMN(status), values);
        for (size_t row = 0; row < block->rows; row++)
            values[row] = (unsigned char)ag_task_status_type.names[AG_MIN((uint64_t)values[row], AG_TASK_UNKNOWN)][0];
        break;
    default:
        ag_task_block_column(block, measure.column, values);
    }
}
