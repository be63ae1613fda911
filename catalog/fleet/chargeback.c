#include "catalog/fleet/chargeback.h"

#include "base/clock.h"
#include "base/map.h"
#include "catalog/fleet/cost.h"

typedef struct {
    ag_arena *arena, scratch;
    ag_map places; /* It maps a row's key to its index, plus one. */
    ag_chargeback_list rows;
} table;

static ag_chargeback *row_for(table *t, const ag_listed_log *newest, ag_str user)
{
    char date[AG_DATE_SIZE];
    ag_str month = ag_str_head((ag_str){date, ag_date_format(date, newest->head.start_time)}, strlen("2026-01"));
    ag_str team = ag_str_or(ag_team_of(newest), AG_STR(""));
    ag_str key = ag_arena_printf(&t->scratch, "%.*s\n%.*s\n%.*s", AG_FMT(month), AG_FMT(team), AG_FMT(user));
    const ag_map_entry *known = ag_map_find(&t->places, key);
    if (known)
        return &t->rows.items[known->number - 1];
    AG_APPEND(t->arena, t->rows, (ag_chargeback){ag_arena_str(t->arena, month), team, user, .currency = ag_currency()});
    ag_map_put(&t->places, ag_arena_str(t->arena, key))->number = (int64_t)t->rows.count;
    return &t->rows.items[t->rows.count - 1];
}

static void add_attempt(table *t, const ag_listed_log *newest, const ag_listed_log *log)
{
    const double rounding = 1e-9;
    ag_usage usage = {0};
    const ag_charge *charge = ag_charge_of(log, &t->scratch);
    if (charge)
        ag_value_decode(&ag_usage_type, &usage, log->usage, &t->scratch);
    double left = 1;
    AG_EACH (user, usage.users) {
        if (ag_str_eq(user->user, log->head.user))
            continue;
        ag_chargeback *row = row_for(t, newest, user->user);
        ag_charge_add(&row->charge, charge, user->share, t->arena);
        row->runs++;
        left -= user->share;
    }
    if (left < rounding)
        return;
    ag_chargeback *row = row_for(t, newest, log->head.user);
    row->runs++;
    row->unknown += !charge;
    if (charge)
        ag_charge_add(&row->charge, charge, left, t->arena);
}

static int compare_rows(const void *left, const void *right)
{
    const ag_chargeback *a = left, *b = right;
    int order = ag_str_compare(a->month, b->month);
    order = order ? order : ag_str_compare(a->team, b->team);
    return order ? order : ag_str_compare(a->user, b->user);
}

ag_chargeback_list ag_charge_back(const ag_view *view, const ag_fleet_query *query, ag_arena *arena)
{
    table t = {arena};
    AG_EACH (app, *view) {
        ag_arena_reset(&t.scratch);
        if (ag_fleet_query_selects(query, (*app)->logs[0]))
            for (size_t i = 0; i < (*app)->attempt_count; i++)
                add_attempt(&t, (*app)->logs[0], (*app)->logs[i]);
    }
    ag_map_free(&t.places);
    ag_arena_free(&t.scratch);
    AG_SORT(t.rows, compare_rows);
    return t.rows;
}
