#include "insight/findings/usage.h"

#include "insight/core/task_totals.h"
#include "insight/findings/findings.h"

enum { MAX_CHANGE_BYTES = 200 };

/* Words the change for the costliest finding of a kind. */
static ag_str change_for(const ag_findings *findings, ag_finding_kind kind, ag_arena *arena)
{
    AG_EACH (finding, findings->items) {
        if (finding->cost.kind != kind)
            continue;
        ag_str text = finding->changes.count ? AG_STR("") : finding->next_step;
        AG_EACH (change, finding->changes)
            text = ag_arena_printf(arena, "%.*s%s%.*s%s%.*s", AG_FMT(text), text.len ? ", " : "",
                                   AG_FMT(change->setting), change->setting.ptr ? "=" : "", AG_FMT(change->proposed));
        const char *stop = finding->changes.count ? NULL : ag_str_find(text, AG_STR(". "));
        return ag_str_cut(stop ? ag_str_head(text, (size_t)(stop + 1 - text.ptr)) : text, MAX_CHANGE_BYTES);
    }
    return AG_STR("");
}

ag_usage ag_usage_of(ag_reader *reader, const ag_findings *findings)
{
    int64_t clock = ag_store_meta_of(reader->store)->summary.last_event_time;
    ag_work work = ag_sum_tasks(&(ag_app_reader){reader, clock}, AG_NO_KEY).work;
    ag_buf tables = {0};
    ag_value_encode(&ag_table_use_list_type, &findings->tables, &tables);
    ag_usage usage = {findings->cores,
                      work.input_bytes,
                      work.write_bytes,
                      work.disk_spilled,
                      findings->holdings,
                      findings->footprint,
                      .tables = ag_arena_str(reader->arena, ag_buf_str(&tables))};
    ag_buf_free(&tables);
    AG_EACH (part, findings->users)
        if (part->user.ptr)
            AG_APPEND(reader->arena, usage.users, (ag_user_share){part->user, part->share});
    AG_EACH (cost, findings->totals)
        AG_APPEND(reader->arena, usage.faults,
                  (ag_usage_fault){cost->kind, cost->wall_time, cost->core_time, cost->saving,
                                   change_for(findings, cost->kind, reader->arena)});
    return usage;
}

ag_usage ag_read_usage(ag_reader *reader)
{
    int64_t clock = ag_store_meta_of(reader->store)->summary.last_event_time;
    ag_findings findings = ag_read_findings(&(ag_app_reader){reader, clock}, NULL);
    return ag_usage_of(reader, &findings);
}
