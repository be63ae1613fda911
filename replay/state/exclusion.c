/* Executors and hosts that the scheduler has excluded (before Spark 3.1: blacklisted). */
#include "replay/state/live.h"
#include "schemas/series.h"

static bool runs_on(const ag_live_executor *executor, ag_str host)
{
    ag_str own = executor->host, address = executor->record.host_port;
    if (!own.ptr && address.ptr)
        own = ag_str_head(address, (size_t)((const char *)memrchr(address.ptr, ':', address.len) - address.ptr));
    return ag_str_eq(own, host) && !ag_str_is(executor->record.id, "driver");
}

static bool is_meant(const ag_live_executor *executor, const ag_exclusion *event)
{
    return event->host.ptr ? runs_on(executor, event->host) : ag_str_eq(executor->record.id, event->executor);
}

static void record(ag_state *state, const ag_exclusion *event, ag_executor_change change, bool is_for_stage)
{
    ag_executor_event shown = {event->time,
                               change,
                               event->executor,
                               event->host,
                               .stage = is_for_stage ? event->stage : AG_NONE,
                               .attempt = is_for_stage ? event->attempt : AG_NONE,
                               .failures = ag_or(event->task_failures, event->executor_failures)};
    int64_t number = state->exclusions++;
    ag_write(state->writer, AG_EXCLUSIONS, AG_KEY(number), &shown);
}

void ag_on_exclusion(ag_state *state, const ag_exclusion *event, bool is_excluded)
{
    record(state, event, is_excluded ? AG_EXECUTOR_EXCLUDED : AG_EXECUTOR_UNEXCLUDED, false);
    AG_MAP_EACH (entry, &state->executors) {
        ag_live_executor *executor = entry->value;
        if (is_meant(executor, event))
            executor->record.is_excluded = is_excluded;
    }
}

static void exclude_from(ag_live_stage *stage, ag_str executor)
{
    ag_live_stage_executor *on_executor = ag_stage_executor_for(stage, executor);
    on_executor->is_counted = on_executor->now.totals.is_excluded = on_executor->now.totals.is_blacklisted = true;
}

void ag_on_stage_exclusion(ag_state *state, const ag_exclusion *event)
{
    record(state, event, AG_EXECUTOR_EXCLUDED, true);
    ag_live_stage *stage = ag_stage_find(state, event->stage, event->attempt);
    if (stage && event->executor.ptr)
        exclude_from(stage, event->executor);
    AG_MAP_EACH (entry, &state->executors) {
        ag_live_executor *executor = entry->value;
        if (!is_meant(executor, event))
            continue;
        ag_map_put_id(&executor->excluded_stages, event->stage);
        if (stage && executor->host.ptr)
            exclude_from(stage, entry->text);
    }
}
