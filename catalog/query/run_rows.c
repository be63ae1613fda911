/* A figure is NULL unless every attempt has it, since a sum of some would pass for the whole. */
#include "catalog/query/run_rows.h"

#include <math.h>

#include "catalog/fleet/cost.h"
#include "insight/core/version.h"
#include "schemas/fleet.h"

static void fill_key(const ag_part_input *in, void *row)
{
    const ag_log_head *head = &in->log->head;
    *(ag_run_key *)row = (ag_run_key){head->app_id, head->attempt_id};
}

static void fill_names(const ag_part_input *in, void *row)
{
    const ag_listed_log *log = in->log;
    *(ag_run_names *)row =
        (ag_run_names){log->head.app_id, log->head.attempt_id, log->head.name, log->job, log->head.user};
}

static void fill_team(const ag_part_input *in, void *row)
{
    *(ag_run_team *)row = (ag_run_team){ag_team_of(in->log)};
}

static void fill_standing(const ag_part_input *in, void *row)
{
    ag_standing standing = ag_standing_among_many(in->statement->query->outcomes, in->log, &in->statement->standings);
    *(ag_run_standing *)row = (ag_run_standing){standing.outcome, standing.verdict, standing.confidence};
}

static void fill_cause(const ag_part_input *in, void *row)
{
    *(ag_run_cause *)row = (ag_run_cause){ag_run_of(in->statement->query->outcomes, in->log, in->arena).standing.cause};
}

static void fill_log(const ag_part_input *in, void *row)
{
    const ag_listed_log *log = in->log;
    ag_run_log *out = row;
    *out = (ag_run_log){.start_time = log->head.start_time,
                        .end_time = log->summary.end_time,
                        .duration = ag_run_last_time(log) - log->head.start_time,
                        .attempts = in->owner->count,
                        .summarised = true,
                        .spark_version = log->head.spark_version.len ? log->head.spark_version : AG_NO_STR};
    ag_spark_version version = ag_parse_spark_version(log->head.spark_version);
    out->spark_major = version.major;
    out->spark_minor = version.minor;
    for (size_t i = 0; i < in->owner->count; i++) {
        out->log_bytes += ag_owner_log(in->owner, i)->size;
        out->summarised &= ag_owner_log(in->owner, i)->details_id != 0;
    }
}

static double hours(const ag_core_account *cores, int64_t millis)
{
    return cores ? (double)millis / AG_MILLIS_PER_HOUR : NAN;
}

static void fill_hours(const ag_part_input *in, void *row)
{
    ag_run_hours *sum = row;
    *sum = (ag_run_hours){0};
    for (size_t i = 0; i < in->owner->count; i++) {
        const ag_listed_log *log = ag_owner_log(in->owner, i);
        ag_usage usage;
        if (!log->usage.ptr || !ag_value_decode(&ag_usage_type, &usage, log->usage, in->arena))
            usage = (ag_usage){0};
        ag_core_account cores = usage.cores ? *usage.cores : (ag_core_account){0};
        sum->core_hours += hours(usage.cores, cores.held);
        sum->used_core_hours += hours(usage.cores, cores.used);
        sum->idle_core_hours += hours(usage.cores, cores.idle);
        sum->wasted_core_hours += hours(usage.cores, cores.wasted);
        ag_prices prices = ag_prices_of(log);
        ag_charge held =
            usage.holdings ? ag_priced(ag_total_held(usage.holdings), &prices, in->arena) : (ag_charge){NAN, NAN, NAN};
        sum->driver_core_hours += usage.holdings ? usage.holdings->driver.core_hours : NAN;
        sum->memory_gib_hours += held.memory_hours;
        sum->gpu_hours += held.gpu_hours;
        sum->cost += held.cost ? *held.cost : NAN;
    }
}

static void fill_totals(const ag_part_input *in, void *row)
{
    ag_run_totals *sum = row, earlier;
    for (size_t i = 0; i < in->owner->count; i++) {
        ag_str totals = ag_owner_log(in->owner, i)->totals;
        if (!totals.ptr || !ag_value_decode(&ag_run_totals_type, i ? &earlier : sum, totals, in->arena)) {
            ag_record_init(&ag_run_totals_type, sum);
            return;
        }
        if (!i)
            continue;
        ag_add_to_sum(&sum->executors, earlier.executors);
        ag_add_to_sum(&sum->lost_executors, earlier.lost_executors);
        ag_add_to_sum(&sum->omitted_rows, earlier.omitted_rows);
        ag_add_work_row(&sum->work, &earlier.work);
    }
}

static void fill_saving(const ag_part_input *in, void *row)
{
    ag_finding_row finding;
    ag_prices prices = ag_prices_of(in->log);
    ag_charge saving = {0};
    if (ag_value_decode(&ag_finding_row_type, &finding, in->bytes, NULL))
        saving =
            ag_priced((ag_charge){finding.core_hours, finding.memory_gib_hours, finding.gpu_hours}, &prices, in->arena);
    *(ag_saving_row *)row = (ag_saving_row){saving.cost ? *saving.cost : NAN};
}

const ag_row_part ag_key_part = {&ag_run_key_type, ag_run_key_notes, fill_key},
                  ag_names_part = {&ag_run_names_type, ag_run_names_notes, fill_names},
                  ag_team_part = {&ag_run_team_type, ag_run_team_notes, fill_team},
                  ag_standing_part = {&ag_run_standing_type, ag_run_standing_notes, fill_standing},
                  ag_cause_part = {&ag_run_cause_type, ag_run_cause_notes, fill_cause},
                  ag_log_part = {&ag_run_log_type, ag_run_log_notes, fill_log},
                  ag_hours_part = {&ag_run_hours_type, ag_run_hours_notes, fill_hours},
                  ag_totals_part = {&ag_run_totals_type, ag_run_totals_notes, fill_totals},
                  ag_saving_part = {&ag_saving_row_type, ag_saving_row_notes, fill_saving, true};
