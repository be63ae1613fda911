#include "insight/findings/usage.h"

#include "insight/core/task_totals.h"
#include "insight/findings/findings.h"

ag_usage ag_read_usage(ag_reader *reader)
{
    int64_t clock = ag_store_meta_of(reader->store)->summary.last_event_time;
    ag_findings findings = ag_read_findings(&(ag_app_reader){reader, clock}, NULL);
    ag_work work = ag_sum_tasks(&(ag_app_reader){reader, clock}, AG_NO_KEY).work;
    ag_buf tables = {0};
    ag_value_encode(&ag_table_use_list_type, &findings.tables, &tables);
    ag_usage usage = {findings.cores,    work.input_bytes,  work.write_bytes,
                      work.disk_spilled, findings.holdings, .tables = ag_arena_str(reader->arena, ag_buf_str(&tables))};
    ag_buf_free(&tables);
    AG_EACH (cost, findings.totals)
        AG_APPEND(reader->arena, usage.faults, (ag_usage_fault){cost->kind, cost->wall_time, cost->core_time});
    return usage;
}
