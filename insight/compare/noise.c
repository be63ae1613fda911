#include "insight/compare/noise.h"

#include <math.h>

/* A change must be this share of the larger value. Single stages vary more than their sum does. */
static const double min_run_change = 0.05, min_part_change = 0.1;
static const double min_share_of_total = 0.001; /* A part's change must also be this share of the run's total. */

enum { KIB = 1 << 10 };

static const struct {
    const char *label;
    ag_figure_unit unit;
    int64_t min_change;
} quantities[AG_QUANTITIES] = {
    [AG_QUANTITY_DURATION] = {"duration", AG_UNIT_MILLIS, 100},
    [AG_QUANTITY_TASK_TIME] = {"task time", AG_UNIT_MILLIS, 500},
    [AG_QUANTITY_GC_TIME] = {"GC time", AG_UNIT_MILLIS, 500},
    [AG_QUANTITY_INPUT] = {"input", AG_UNIT_BYTES, 64 * KIB},
    [AG_QUANTITY_OUTPUT] = {"output", AG_UNIT_BYTES, 64 * KIB},
    [AG_QUANTITY_SHUFFLE_READ] = {"shuffle read", AG_UNIT_BYTES, 64 * KIB},
    [AG_QUANTITY_SHUFFLE_WRITE] = {"shuffle write", AG_UNIT_BYTES, 64 * KIB},
    [AG_QUANTITY_MEMORY_SPILL] = {"memory spill", AG_UNIT_BYTES, 64 * KIB},
    [AG_QUANTITY_DISK_SPILL] = {"disk spill", AG_UNIT_BYTES, 64 * KIB},
    [AG_QUANTITY_TASKS] = {"tasks", AG_UNIT_COUNT, 2},
    [AG_QUANTITY_FAILED_TASKS] = {"failed tasks", AG_UNIT_COUNT, 1},
    [AG_QUANTITY_EXECUTORS] = {"executors", AG_UNIT_COUNT, 1},
    [AG_QUANTITY_CORE_TIME] = {"core time held", AG_UNIT_MILLIS, 500},
};

int64_t ag_min_change(ag_quantity quantity)
{
    return quantities[quantity].min_change;
}

double ag_change_size(const ag_change *change)
{
    return fabs((double)change->after - (double)change->before);
}

static ag_change judge(ag_quantity quantity, int64_t before, int64_t after, double min_share, double min_change)
{
    ag_change change = {quantity, ag_str_of(quantities[quantity].label), quantities[quantity].unit, before, after};
    min_change = fmax(min_change, (double)quantities[quantity].min_change);
    change.is_above_noise = ag_change_size(&change) >= fmax(min_change, min_share * (double)AG_MAX(before, after));
    return change;
}

ag_change ag_judge_total(ag_quantity quantity, int64_t before, int64_t after)
{
    return judge(quantity, before, after, min_run_change, 0);
}

ag_change ag_judge_part(ag_quantity quantity, int64_t before, int64_t after, int64_t total)
{
    return judge(quantity, before, after, min_part_change, min_share_of_total * (double)total);
}

bool ag_partitions_differ(int64_t before, int64_t after)
{
    return before != after && fabs((double)after - (double)before) >= min_part_change * (double)AG_MAX(before, after);
}
