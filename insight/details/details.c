#include "insight/details/details.h"

#include "errors/pattern.h"
#include "insight/cause/diagnosis.h"
#include "insight/details/gather.h"

static void add_finding(ag_gathering *all, const ag_finding *finding)
{
    ag_finding_row row = {.kind = finding->cost.kind,
                          .occurrences = finding->cost.occurrences,
                          .wall_time = finding->cost.wall_time,
                          .core_time = finding->cost.core_time,
                          .core_hours = finding->cost.saving.core_hours,
                          .memory_gib_hours = finding->cost.saving.memory_hours,
                          .gpu_hours = finding->cost.saving.gpu_hours,
                          .statement = finding->statement,
                          .call_site = finding->call_site,
                          .table_name = finding->table,
                          .stage_id = AG_NONE,
                          .query_id = AG_NONE};
    AG_EACH (link, finding->links) {
        row.stage_id = ag_or(row.stage_id, link->stage);
        row.query_id = ag_or(row.query_id, link->sql_id);
    }
    ag_gather_row(all, AG_FINDING_ROWS, &ag_finding_row_type, &row);
}

/* A group's own pattern depends on how many errors it has, so it would differ from run to run. */
static void add_error(ag_gathering *all, const ag_error_group *group)
{
    const ag_error_detail *error = &group->error;
    ag_buf pattern = {0};
    ag_error_pattern(error->message, &pattern);
    ag_error_row row = {.kind = error->kind,
                        .role = group->role,
                        .pattern = ag_buf_str(&pattern),
                        .message = ag_headline(error->message),
                        .error_class = error->error_class,
                        .user_frame = error->frame,
                        .first_time = group->first_time,
                        .failed_tasks = group->tasks.count,
                        .failed_jobs = group->jobs.count,
                        .lost_executors = group->lost_executors,
                        .stage_id = error->place.link.stage,
                        .query_id = error->place.link.sql_id};
    ag_gather_row(all, AG_ERROR_ROWS, &ag_error_row_type, &row);
    ag_buf_free(&pattern);
}

ag_diagnosis ag_diagnose_alone(const ag_app_reader *app)
{
    bool has_end = ag_store_meta_of(app->reader->store)->summary.end_time != AG_NONE;
    return ag_diagnose(app, &(ag_circumstances){AG_RUN_IS_OVER, has_end});
}

static ag_str keep(ag_buf *bytes, ag_arena *arena)
{
    ag_str kept = ag_arena_str(arena, ag_buf_str(bytes));
    ag_buf_free(bytes);
    return kept;
}

ag_details ag_read_details(const ag_app_reader *app, const ag_diagnosis *diagnosis)
{
    ag_gathering all = {app, app->reader->arena};
    AG_EACH (finding, diagnosis->findings.items)
        add_finding(&all, finding);
    AG_EACH (group, diagnosis->groups)
        add_error(&all, group);
    all.totals.omitted_rows += diagnosis->group_count - (int64_t)diagnosis->groups.count;
    ag_gather_settings(&all);
    ag_gather_work(&all);
    ag_gather_hosts(&all, diagnosis->findings.items);

    ag_buf totals = {0};
    ag_value_encode(&ag_run_totals_type, &all.totals, &totals);
    ag_details details = {keep(&totals, all.arena)};
    for (size_t i = 0; i < AG_DETAIL_TABLE_COUNT; i++)
        details.rows[i] = keep(&all.rows[i], all.arena);
    return details;
}
