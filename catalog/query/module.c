/* SQLite hands us the tests of equality, and checks them again itself. So ours only save work, and may let more pass.
 *
 * It makes no automatic index for a virtual table, so a join on anything but the run's id would read the inner table
 * once for each outer row. We make that index ourselves, when the same rows are searched for the second time. */
#include "catalog/query/module.h"

#include <math.h>

#include "catalog/query/cursor.h"
#include "catalog/query/mistake.h"

/* The planner is told of a fleet of this size, so that a statement's plan does not depend on the real one. */
static const double ASSUMED_RUNS = 1e5, KEPT_BY_TERM = 0.05;

typedef struct indexed_row {
    ag_row_place place;
    struct indexed_row *next;
} indexed_row;

/* How one use of a table is searched. Its values come as the run's id if it has one, and then one for each term. */
typedef struct {
    bool has_run_id;
    size_t term_count;
    const ag_sql_column *columns[AG_MAX_TERMS];
    bool is_constant[AG_MAX_TERMS];

    /* The index is of the last run that was searched, or of all. It has the rows that pass the constant terms. */
    ag_buf run_id;
    size_t searches;
    ag_map rows_of_hash;
    ag_arena arena;
    int64_t spent;
} search_plan;

typedef struct {
    sqlite3_vtab base;
    ag_statement *statement;
    const ag_sql_table *table;
    ag_sql_columns columns;
    AG_VEC(search_plan *) plans;
    ag_arena arena;
} virtual_table;

typedef struct {
    sqlite3_vtab_cursor base;
    ag_cursor rows;
    bool uses_index, is_at_end;
    const indexed_row *next;
} virtual_cursor;

typedef struct {
    ag_statement *statement;
    const ag_sql_table *table;
} module_data;

/* ---- tables ---- */

static void drop_index(ag_statement *statement, search_plan *plan)
{
    ag_budget_spend(&statement->budget, -plan->spent);
    if (plan->spent) {
        ag_map_free(&plan->rows_of_hash);
        ag_arena_free(&plan->arena);
    }
    plan->rows_of_hash = (ag_map){0};
    plan->arena = (ag_arena){0};
    plan->spent = 0;
    plan->searches = 0;
}

static int disconnect_table(sqlite3_vtab *base)
{
    virtual_table *self = (virtual_table *)base;
    AG_EACH (plan, self->plans) {
        drop_index(self->statement, *plan);
        ag_buf_free(&(*plan)->run_id);
    }
    free(self->plans.items);
    ag_arena_free(&self->arena);
    free(self);
    return SQLITE_OK;
}

/* A time must also be called TEXT, or SQLite would compare '2026' with it as a number. Spark's statuses are in capitals
 * and ours are not, so a choice may be written in either. */
static const char *collation_of(const ag_sql_column *column)
{
    ag_kind kind = column->type->kind;
    return kind == AG_KIND_DATE ? " TEXT COLLATE " AG_TIME_COLLATION : kind == AG_KIND_ENUM ? " COLLATE NOCASE" : "";
}

static int connect_table(sqlite3 *db, void *data, int count, const char *const *words, sqlite3_vtab **made,
                         char **error)
{
    (void)count, (void)words, (void)error;
    const module_data *module = data;
    virtual_table *self = AG_NEW(virtual_table);
    *self = (virtual_table){.statement = module->statement, module->table};
    self->columns = ag_columns_of(self->table, &self->arena);
    ag_buf declaration = {0};
    AG_EACH (column, self->columns)
        ag_buf_printf(&declaration, "%s\"%.*s\" %s%s", declaration.len ? ", " : "CREATE TABLE x(", AG_FMT(column->name),
                      ag_sql_type_name(column->type), collation_of(column));
    ag_buf_add(&declaration, ")", 2);
    int status = sqlite3_declare_vtab(db, declaration.data);
    ag_buf_free(&declaration);
    if (status)
        disconnect_table(&self->base);
    else
        *made = &self->base;
    return status;
}

/* ---- planning ---- */

static bool is_text(const ag_sql_column *column)
{
    return column->type->kind == AG_KIND_STR || column->type->kind == AG_KIND_ENUM;
}

/* SQLite would search once for each value of an IN, which is worth it only for runs. */
static bool can_test(sqlite3_index_info *info, int place, const ag_sql_column *column, bool is_run_id)
{
    const struct sqlite3_index_constraint *term = &info->aConstraint[place];
    return term->usable && term->op == SQLITE_INDEX_CONSTRAINT_EQ &&
           (is_text(column) || column->type->kind == AG_KIND_I64) &&
           !sqlite3_stricmp(sqlite3_vtab_collation(info, place), column->type->names ? "NOCASE" : "BINARY") &&
           (is_run_id || !sqlite3_vtab_in(info, place, -1));
}

static void estimate(const ag_sql_table *table, const search_plan *plan, sqlite3_index_info *info)
{
    const double LOOKUP = 10, INDEX_LOOKUP = 200, INDEXED_ROWS = 50, IMPOSSIBLE = 1e30;
    double rows = table->rows_per_run * (plan->has_run_id ? 1 : ASSUMED_RUNS), cost = rows;
    for (size_t i = 0; i < plan->term_count; i++) {
        rows *= KEPT_BY_TERM;
        if (!plan->is_constant[i]) {
            rows = fmin(rows, INDEXED_ROWS);
            cost = fmin(cost, INDEX_LOOKUP);
        }
    }
    cost += table->origin >= AG_FROM_DETAILS ? LOOKUP : 0;
    info->estimatedRows = (int64_t)ceil(rows);
    info->estimatedCost = table->origin == AG_FROM_STORES && !plan->has_run_id ? IMPOSSIBLE : cost;
}

static int plan_search(sqlite3_vtab *base, sqlite3_index_info *info)
{
    virtual_table *self = (virtual_table *)base;
    if (!ag_budget_spend(&self->statement->budget, sizeof(search_plan)))
        return SQLITE_NOMEM;
    search_plan *plan = AG_ARENA_NEW(&self->arena, search_plan, 1);
    for (int i = 0; i < info->nConstraint && !plan->has_run_id; i++)
        if (info->aConstraint[i].iColumn == 0 && can_test(info, i, self->columns.items, true)) {
            plan->has_run_id = true;
            info->aConstraintUsage[i].argvIndex = 1;
        }
    for (int i = 0; i < info->nConstraint && plan->term_count < AG_MAX_TERMS; i++) {
        int column = info->aConstraint[i].iColumn;
        if (column <= 0 || !can_test(info, i, &self->columns.items[column], false))
            continue;
        plan->columns[plan->term_count] = &self->columns.items[column];
        plan->is_constant[plan->term_count] = sqlite3_vtab_rhs_value(info, i, &(sqlite3_value *){NULL}) == SQLITE_OK;
        info->aConstraintUsage[i].argvIndex = plan->has_run_id + (int)++plan->term_count;
    }
    estimate(self->table, plan, info);
    info->idxNum = (int)self->plans.count;
    AG_PUSH(self->plans, plan);
    return SQLITE_OK;
}

/* ---- the index ---- */

static uint64_t add_to_hash(uint64_t hash, ag_cell cell)
{
    return ag_stable_hash(cell.kind == AG_CELL_TEXT ? cell.text : (ag_str){(char *)&cell.integer, sizeof cell.integer},
                          hash);
}

static void build_index(ag_cursor *rows, search_plan *plan, ag_row_filter filter)
{
    for (size_t i = 0; i < plan->term_count; i++)
        if (!plan->is_constant[i])
            filter.terms[i].value = (ag_cell){0};
    ag_cursor_start(rows, &filter);
    while (ag_cursor_next(rows)) {
        uint64_t hash = 0;
        for (size_t i = 0; i < plan->term_count; i++)
            if (!plan->is_constant[i])
                hash = add_to_hash(hash, ag_cursor_cell(rows, plan->columns[i]));
        ag_map_entry *entry = ag_map_put_id(&plan->rows_of_hash, (int64_t)hash);
        indexed_row *row = ag_arena_take(&plan->arena, sizeof *row);
        *row = (indexed_row){{rows->row.owner, ag_arena_str(&plan->arena, rows->row.bytes)}, entry->value};
        entry->value = row;
        int64_t size = (int64_t)(plan->arena.held + plan->rows_of_hash.capacity * sizeof *entry);
        ag_budget_spend(&rows->statement->budget, size - plan->spent);
        plan->spent = size;
    }
}

/* Returns false if the rows must be walked after all. */
static bool search_index(virtual_cursor *cursor, search_plan *plan, const ag_row_filter *filter)
{
    const ag_sql_table *table = cursor->rows.table;
    if (plan->has_run_id && table->origin < AG_FROM_DETAILS)
        return false;
    uint64_t hash = 0;
    for (size_t i = 0; i < plan->term_count; i++) {
        if (!filter->terms[i].value.kind)
            return false;
        if (table->origin == AG_FROM_STORES && !table->list && ag_str_is(plan->columns[i]->name, "stage_id"))
            return false; /* A store has its tasks by stage. */
        hash = plan->is_constant[i] ? hash : add_to_hash(hash, filter->terms[i].value);
    }
    if (!plan->term_count && !(plan->has_run_id && table->list))
        return false;
    if (!ag_str_eq(filter->run_id, ag_buf_str(&plan->run_id))) {
        drop_index(cursor->rows.statement, plan);
        plan->run_id.len = 0;
        ag_buf_add_str(&plan->run_id, filter->run_id);
    }
    if (++plan->searches == 2)
        build_index(&cursor->rows, plan, *filter);
    cursor->next = ag_map_get_id(&plan->rows_of_hash, (int64_t)hash);
    return plan->searches >= 2;
}

/* ---- reading ---- */

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
    const virtual_table *table = (virtual_table *)base;
    virtual_cursor *cursor = AG_NEW(virtual_cursor);
    ag_cursor_init(&cursor->rows, table->statement, table->table);
    *made = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    ag_cursor_free(&((virtual_cursor *)base)->rows);
    free(base);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    virtual_cursor *cursor = (virtual_cursor *)base;
    cursor->is_at_end = cursor->uses_index ? !cursor->next : !ag_cursor_next(&cursor->rows);
    if (cursor->uses_index && cursor->next) {
        ag_cursor_move_to(&cursor->rows, cursor->next->place);
        cursor->next = cursor->next->next;
    }
    return cursor->rows.statement->err.code ? SQLITE_INTERRUPT : SQLITE_OK;
}

static ag_str text_of(sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    return (ag_str){text ? text : "", text ? (size_t)sqlite3_value_bytes(value) : 0};
}

/* A value of another type than its column's is left to SQLite's rules of conversion. */
static ag_cell cell_of(sqlite3_value *value, const ag_sql_column *column)
{
    int type = sqlite3_value_type(value);
    for (size_t i = 0; type == SQLITE_TEXT && column->type->names && i < column->type->count; i++)
        if (ag_str_is_nocase(text_of(value), column->type->names[i]))
            return (ag_cell){AG_CELL_TEXT, .text = ag_str_of(column->type->names[i])};
    if (type == SQLITE_TEXT && is_text(column))
        return (ag_cell){AG_CELL_TEXT, .text = text_of(value)};
    return type == SQLITE_INTEGER && !is_text(column)
               ? (ag_cell){AG_CELL_INTEGER, .integer = sqlite3_value_int64(value)}
               : (ag_cell){0};
}

static int start_search(sqlite3_vtab_cursor *base, int number, const char *unused, int count, sqlite3_value **values)
{
    (void)unused;
    virtual_cursor *cursor = (virtual_cursor *)base;
    const virtual_table *table = (virtual_table *)base->pVtab;
    search_plan *plan = table->plans.items[number];
    if (table->table->origin == AG_FROM_STORES && !plan->has_run_id) {
        ag_str sql = table->statement->query->sql;
        ag_refuse_statement(
            sql, (int64_t)ag_offset_of_name(sql, ag_str_of(table->table->name)),
            "this table is read from the runs' stores, so pick the runs: add run_id = '...' or run_id IN "
            "(...), or join it on run_id",
            &table->statement->err);
        return SQLITE_INTERRUPT;
    }
    cursor->is_at_end = true;
    for (int i = 0; i < count; i++)
        if (sqlite3_value_type(values[i]) == SQLITE_NULL)
            return SQLITE_OK;
    ag_row_filter filter = {plan->has_run_id ? text_of(*values++) : AG_NO_STR, .term_count = plan->term_count};
    for (size_t i = 0; i < plan->term_count; i++)
        filter.terms[i] = (ag_term){plan->columns[i], cell_of(values[i], plan->columns[i])};
    cursor->uses_index = search_index(cursor, plan, &filter);
    if (!cursor->uses_index)
        ag_cursor_start(&cursor->rows, &filter);
    return next_row(base);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return ((virtual_cursor *)base)->is_at_end;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    ag_cell cell =
        ag_cursor_cell(&((virtual_cursor *)base)->rows, &((virtual_table *)base->pVtab)->columns.items[column]);
    if (cell.kind == AG_CELL_INTEGER)
        sqlite3_result_int64(result, cell.integer);
    else if (cell.kind == AG_CELL_REAL)
        sqlite3_result_double(result, cell.real);
    else if (cell.kind) {
        ag_str text = ag_str_cut(cell.text, AG_MAX_QUERY_VALUE / 16); /* Several must fit into a row that is sorted. */
        sqlite3_result_text(result, text.ptr, (int)text.len, SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
    }
    return SQLITE_OK;
}

/* SQLite tells by this whether two searches, as for the sides of an OR, have found the same row. */
static int read_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const ag_row_place *row = &((virtual_cursor *)base)->rows.row;
    uint64_t owner = (uintptr_t)ag_owner_log(&row->owner, 0);
    *id = (int64_t)ag_stable_hash(row->bytes, owner ^ ((virtual_table *)base->pVtab)->statement->salt);
    return SQLITE_OK;
}

int ag_add_tables_to(sqlite3 *db, ag_statement *statement)
{
    static const sqlite3_module module = {.xConnect = connect_table,
                                          .xBestIndex = plan_search,
                                          .xDisconnect = disconnect_table,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start_search,
                                          .xNext = next_row,
                                          .xEof = is_at_end,
                                          .xColumn = read_column,
                                          .xRowid = read_row_id};
    int status = SQLITE_OK;
    for (size_t i = 0; i < ag_sql_table_count && !status; i++) {
        module_data *data = AG_ARENA_NEW(&statement->arena, module_data, 1);
        *data = (module_data){statement, &ag_sql_tables[i]};
        status = sqlite3_create_module(db, ag_sql_tables[i].name, &module, data);
    }
    return status;
}
