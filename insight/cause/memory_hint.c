#include "insight/cause/memory_hint.h"

#include "insight/core/executors.h"
#include "insight/core/settings.h"
#include "insight/text/figures.h"
#include "insight/text/phrases.h"

static const double FULL_HEAP = 0.9, HEAVY_GC = 0.25;
enum { MIN_GC_MILLIS = 5000 }; /* A JVM that has only just started collects a lot. */

static const char *hint_for(const ag_run_errors *errors, ag_str id)
{
    ag_arena *arena = errors->arena;
    ag_executor executor;
    if (!ag_read(errors->app->reader, AG_EXECUTORS, AG_TEXT_KEY(id), &executor))
        return NULL;
    bool is_driver = ag_str_is(id, "driver");
    const char *name = ag_executor_text(arena, id);
    ag_str setting = ag_map_value(errors->settings, is_driver ? "spark.driver.memory" : "spark.executor.memory");
    double heap = setting.ptr && !executor.resource_profile_id ? ag_heap_bytes(setting) : 0;
    double peak = executor.peaks ? (double)executor.peaks->jvm_heap_memory : 0;
    if (heap > 0 && peak >= FULL_HEAP * heap)
        return ag_arena_printf(arena, "%s filled %s of its %s heap", name, ag_figure_text(arena, peak, AG_UNIT_BYTES),
                               ag_figure_text(arena, heap, AG_UNIT_BYTES))
            .ptr;
    double gc_share = (double)executor.total_gc_time / (double)AG_MAX(executor.total_duration, 1);
    if (executor.total_gc_time >= MIN_GC_MILLIS && gc_share >= HEAVY_GC)
        return ag_arena_printf(arena, "%s spent %s of its task time collecting garbage", name,
                               ag_figure_text(arena, gc_share, AG_UNIT_SHARE))
            .ptr;
    return NULL;
}

const char *ag_memory_hint(const ag_run_errors *errors, const ag_group *group)
{
    if (!group || !group->executors.count)
        return hint_for(errors, AG_STR("driver"));
    AG_EACH (executor, group->executors) {
        const char *hint = hint_for(errors, (*executor)->id);
        if (hint)
            return hint;
    }
    AG_EACH (other, errors->groups)
        if (ag_kind_is((*other)->kind, AG_OF_MEMORY))
            return ag_arena_printf(errors->arena, "it also has errors of the kind \"%s\"",
                                   ag_error_kinds[(*other)->kind].title)
                .ptr;
    return NULL;
}
