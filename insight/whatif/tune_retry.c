/* Gives the settings for the next try of a run that ran out of memory. The kind of error says which memory it was. */
#include <math.h>

#include "errors/kinds.h"
#include "insight/findings/holdings.h"
#include "insight/findings/rules.h"
#include "insight/whatif/proposals.h"

/* Few machines have room for twice this, so fewer tasks have to share it instead. */
static const double LARGE_HEAP = 32 * 0x1p30, MIN_OVERHEAD_STEP = 0x1p30;

static void raise_to(ag_tuner *t, const ag_error_detail *error, const char *key, double bytes, double wanted,
                     double *sum)
{
    ag_str set = ag_setting_in(t->stats, AG_NONE, key).value;
    ag_proposal *proposal =
        ag_propose(t, key, set.ptr || !bytes ? set : ag_size_text(t, bytes), ag_size_text(t, wanted));
    if (!proposal)
        return;
    proposal->reason =
        AG_TEXT(t, "%.*s, with %s. The log cannot show how much would have done, so this is a step.",
                AG_FMT(error->title), ag_add_evidence(t, proposal, "was not enough", bytes, AG_UNIT_BYTES));
    *sum += wanted - bytes;
}

static void raise_heap(ag_tuner *t, const ag_error_detail *error)
{
    double heap = ag_executor_grant(t->stats).heap;
    int64_t cores = 0;
    AG_EACH (executor, t->stats->executors)
        cores = executor->profile ? cores : AG_MAX(cores, executor->cores);
    if (heap < LARGE_HEAP || t->stats->is_local || (double)cores < 2 * ceil(t->stats->task_cores)) {
        raise_to(t, error, ag_heap_setting(t->stats), heap, 2 * heap, &t->variation.executor_bytes);
        return;
    }
    ag_proposal *proposal =
        ag_propose(t, "spark.executor.cores", AG_TEXT(t, "%" PRId64, cores), AG_TEXT(t, "%" PRId64, cores / 2));
    if (!proposal)
        return;
    proposal->reason =
        AG_TEXT(t, "%.*s, with a heap of %s. Half as many tasks in each executor get twice the memory.",
                AG_FMT(error->title), ag_add_evidence(t, proposal, "was not enough", heap, AG_UNIT_BYTES));
    t->size = (ag_cluster_size){AG_MAX(t->size.cores / 2, 1), cores / 2};
}

static void raise_overhead(ag_tuner *t, const ag_error_detail *error)
{
    double overhead = ag_executor_grant(t->stats).overhead;
    raise_to(t, error, t->stats->is_local ? "spark.driver.memoryOverhead" : "spark.executor.memoryOverhead", overhead,
             overhead + fmax(overhead, MIN_OVERHEAD_STEP), &t->variation.executor_bytes);
}

/* The driver has to hold the result several times over: as it came, and as rows. */
static void raise_result_size(ag_tuner *t, const ag_error_detail *error)
{
    const double copies = 2;
    double limit = ag_parse_bytes(ag_setting_in(t->stats, AG_NONE, "spark.driver.maxResultSize").value), unused = 0;
    double wanted = fmax(2 * limit, fmin(AG_MAX_SETTING_STEP * limit, 0x1p30)), heap = ag_driver_grant(t->stats).heap;
    if (!limit)
        return;
    raise_to(t, error, "spark.driver.maxResultSize", limit, wanted, &unused);
    if (heap < copies * wanted)
        raise_to(t, error, "spark.driver.memory", heap, fmin(copies * wanted, AG_MAX_SIZE_STEP * heap),
                 &t->variation.driver_bytes);
}

static void stop_broadcasts(ag_tuner *t, const ag_error_detail *error)
{
    ag_proposal *proposal = ag_propose(t, "spark.sql.autoBroadcastJoinThreshold", AG_NO_STR, AG_STR("-1"));
    if (proposal)
        proposal->reason = AG_TEXT(t, "%.*s. A broadcast hint in the program has to go as well.", AG_FMT(error->title));
}

static bool mend(ag_tuner *t, const ag_error_detail *error)
{
    ag_memory_grant grant = ag_executor_grant(t->stats);
    double driver = ag_driver_grant(t->stats).heap;
    switch (error->kind) {
    case AG_ERROR_HEAP_MEMORY:
        raise_heap(t, error);
        return true;
    case AG_ERROR_DRIVER_MEMORY:
        raise_to(t, error, "spark.driver.memory", driver, 2 * driver, &t->variation.driver_bytes);
        return true;
    case AG_ERROR_PYTHON_MEMORY:
        if (grant.python)
            raise_to(t, error, "spark.executor.pyspark.memory", grant.python, 2 * grant.python,
                     &t->variation.executor_bytes);
        else
            raise_overhead(t, error);
        return true;
    case AG_ERROR_OFF_HEAP_MEMORY:
        if (!grant.off_heap) /* The log does not show what sized that pool. */
            break;
        raise_to(t, error, "spark.memory.offHeap.size", grant.off_heap, 2 * grant.off_heap,
                 &t->variation.executor_bytes);
        return true;
    case AG_ERROR_CONTAINER_MEMORY:
    case AG_ERROR_NATIVE_MEMORY:
        raise_overhead(t, error);
        return true;
    case AG_ERROR_RESULT_SIZE:
        raise_result_size(t, error);
        return true;
    case AG_ERROR_BROADCAST_SIZE:
        stop_broadcasts(t, error);
        return true;
    default:
        break;
    }
    if (ag_kind_is(error->kind, AG_OF_MEMORY))
        AG_NOTE(t, "%.*s. %.*s", AG_FMT(error->title), AG_FMT(error->next_step));
    return ag_kind_is(error->kind, AG_OF_MEMORY);
}

bool ag_tune_for_retry(ag_tuner *tuner)
{
    bool lacked_memory = tuner->errors->root_cause && mend(tuner, &tuner->errors->root_cause->error);
    AG_EACH (group, tuner->errors->groups)
        if (group->symptom_of == AG_NONE && ag_kind_is(group->error.kind, AG_OF_MEMORY) &&
            (!tuner->errors->root_cause || group->error.kind != tuner->errors->root_cause->error.kind))
            lacked_memory |= mend(tuner, &group->error);
    return lacked_memory;
}
