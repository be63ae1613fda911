#include "insight/findings/usage.h"

#include "insight/core/task_totals.h"
#include "insight/findings/findings.h"

ag_usage ag_read_usage(ag_reader *reader)
{
    int64_t clock = ag_store_meta_of(reader->store)->summary.last_event_time;
    ag_findings findings = ag_read_findings(&(ag_app_reader){reader, clock}, NULL);
    ag_work work = ag_sum_tasks(&(ag_app_reader){reader, clock}, AG_NO_KEY).work;
    ag_usage usage = {findings.cores, work.input_bytes, work.write_bytes, work.disk_spilled, .tables = findings.tables};
    AG_EACH (cost, findings.totals)
        AG_APPEND(reader->arena, usage.faults, (ag_usage_fault){cost->kind, cost->wall_time, cost->core_time});
    return usage;
}
