#include "base/map.h"
#include "insight/core/executors.h"
#include "insight/core/task_totals.h"
#include "insight/details/gather.h"

enum { FAILING_RATIO = 4 }; /* A failing host fails this many times as often as the run's other hosts. */

static ag_host_row *host_named(ag_map *hosts, ag_str name, ag_arena *arena)
{
    ag_map_entry *entry = ag_map_put(hosts, ag_str_or(name, AG_STR("")));
    if (!entry->value) {
        ag_host_row *host = entry->value = AG_ARENA_NEW(arena, ag_host_row, 1);
        host->host = entry->text;
    }
    return entry->value;
}

/* Where there is nothing to compare with, the program may as well be at fault. */
static bool stands_out(int64_t bad, int64_t count, int64_t all_bad, int64_t all_count)
{
    double others = (double)(all_count - count), others_bad = (double)(all_bad - bad);
    return bad > 0 && others > 0 && (double)bad * others >= FAILING_RATIO * others_bad * (double)count;
}

static void mark_slow_hosts(ag_map *hosts, ag_executor_table executors, ag_finding_list findings)
{
    AG_EACH (finding, findings)
        AG_EACH (link, finding->links) {
            bool blames = finding->cost.kind == AG_FINDING_SLOW_HOST && link->executor.ptr;
            const ag_executor_info *executor = blames ? ag_executor_by_id(executors, link->executor) : NULL;
            ag_host_row *host = executor ? ag_map_get(hosts, executor->host) : NULL;
            if (host)
                host->slow = true;
        }
}

void ag_gather_hosts(ag_gathering *all, ag_finding_list findings)
{
    ag_run_totals *totals = &all->totals;
    ag_task_totals tasks = ag_sum_tasks(all->app, AG_NO_KEY);
    ag_executor_table executors = ag_read_executors(all->app->reader);
    totals->work = ag_work_row_of(&tasks.work);
    ag_map hosts = {0};
    AG_EACH (executor, executors) {
        if (ag_str_is(executor->id, "driver") || ag_str_is(executor->id, "<driver>"))
            continue;
        ag_host_row *host = host_named(&hosts, executor->host, all->arena);
        bool was_lost = executor->was_lost;
        host->executors++;
        host->lost_executors += was_lost;
        totals->executors++;
        totals->lost_executors += was_lost;
    }
    AG_EACH (worker, tasks.executors) {
        const ag_executor_info *executor = ag_executor_by_id(executors, worker->id);
        ag_host_row *host =
            host_named(&hosts, executor && executor->host.len ? executor->host : worker->host, all->arena);
        ag_work_row work = ag_work_row_of(&worker->work);
        host->tasks += work.tasks;
        host->failed_tasks += work.failed_tasks;
        host->task_time += work.task_time;
    }
    mark_slow_hosts(&hosts, executors, findings);

    AG_VEC(ag_host_row) sorted = {0};
    AG_MAP_EACH (entry, &hosts)
        if (entry->text.len)
            AG_PUSH(sorted, *(const ag_host_row *)entry->value);
    AG_SORT(sorted, ag_compare_strs);
    AG_EACH (host, sorted) {
        host->failing = stands_out(host->lost_executors, host->executors, totals->lost_executors, totals->executors) ||
                        stands_out(host->failed_tasks, host->tasks, totals->work.failed_tasks, totals->work.tasks);
        ag_gather_row(all, AG_HOST_ROWS, &ag_host_row_type, host);
    }
    free(sorted.items);
    ag_map_free(&hosts);
}
