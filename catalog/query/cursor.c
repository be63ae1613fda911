#include "catalog/query/cursor.h"

#include <math.h>

#include "redact/masker.h"

enum { STEPS_PER_CHECK = 256 };

void ag_cursor_init(ag_cursor *cursor, ag_statement *statement, const ag_sql_table *table)
{
    *cursor = (ag_cursor){statement, table, .row_part = AG_MAX_ROW_PARTS};
    for (size_t i = 0; i < AG_MAX_ROW_PARTS && table->parts[i]; i++) {
        cursor->parts[i] = ag_arena_alloc(&cursor->arena, table->parts[i]->type->size);
        if (!table->parts[i]->fill)
            cursor->row_part = i;
        cursor->of_row |= (unsigned)table->parts[i]->is_of_row << i;
    }
}

static void end_walk(ag_cursor *cursor)
{
    if (cursor->walk)
        ag_walk_end(cursor->walk);
    cursor->walk = NULL;
}

void ag_cursor_free(ag_cursor *cursor)
{
    end_walk(cursor);
    ag_budget_spend(&cursor->statement->budget, -cursor->chunk_spent);
    free(cursor->found.items);
    ag_buf_free(&cursor->chunk);
    ag_arena_free(&cursor->arena);
    ag_arena_free(&cursor->for_filter);
    ag_arena_free(&cursor->for_owner);
}

/* ---- values ---- */

void ag_cursor_move_to(ag_cursor *cursor, ag_row_place row)
{
    if (row.owner.app != cursor->row.owner.app || row.owner.first != cursor->row.owner.first) {
        cursor->filled = 0;
        cursor->masked = 0;
        ag_arena_reset(&cursor->for_owner);
    }
    cursor->filled &= ~cursor->of_row;
    cursor->row = row;
    cursor->statement->latest = row.owner.app;
}

static ag_cell time_cell(ag_cursor *cursor, int64_t time)
{
    size_t length = ag_date_format(cursor->date, time) - strlen("GMT");
    *strchr(cursor->date, 'T') = ' ';
    return (ag_cell){AG_CELL_TIME, .text = {cursor->date, length}};
}

ag_cell ag_cursor_cell(ag_cursor *cursor, const ag_sql_column *column)
{
    const ag_row_part *part = cursor->table->parts[column->part];
    void *record = cursor->parts[column->part];
    if (!(cursor->filled >> column->part & 1)) {
        if (part->fill)
            part->fill(&(ag_part_input){cursor->statement, &cursor->row.owner, ag_owner_log(&cursor->row.owner, 0),
                                        cursor->row.bytes, &cursor->for_owner},
                       record);
        else if (!ag_value_decode(part->type, record, cursor->row.bytes, NULL))
            ag_record_init(part->type, record);
        cursor->filled |= 1U << column->part;
    }
    void *member = (char *)record + column->offset;
    switch (column->type->kind) {
    case AG_KIND_I64:
        return (ag_cell){*(int64_t *)member == AG_NONE ? AG_CELL_NULL : AG_CELL_INTEGER, .integer = *(int64_t *)member};
    case AG_KIND_DATE:
        return *(int64_t *)member == AG_NONE ? (ag_cell){0} : time_cell(cursor, *(int64_t *)member);
    case AG_KIND_F64:
        return (ag_cell){isnan(*(double *)member) ? AG_CELL_NULL : AG_CELL_REAL, .real = *(double *)member};
    case AG_KIND_BOOL:
        return (ag_cell){AG_CELL_INTEGER, .integer = *(bool *)member};
    case AG_KIND_ENUM:
        return (ag_cell){AG_CELL_TEXT, .text = ag_str_of(column->type->names[*(unsigned *)member])};
    default: {
        ag_str *text = member;
        uint64_t bit = 1ULL << column->number;
        if (text->ptr && part->fill && !(cursor->masked & bit))
            *text = ag_mask_text(NULL, *text, &cursor->for_owner);
        cursor->masked |= bit;
        return (ag_cell){text->ptr ? AG_CELL_TEXT : AG_CELL_NULL, .text = *text};
    }
    }
}

/* ---- the walk ---- */

void ag_cursor_start(ag_cursor *cursor, const ag_row_filter *filter)
{
    end_walk(cursor);
    ag_arena_reset(&cursor->for_filter);
    cursor->filter = *filter;
    cursor->rest = cursor->needle = AG_NO_STR;
    for (ag_term *term = cursor->filter.terms; term < cursor->filter.terms + filter->term_count; term++) {
        if (term->value.kind != AG_CELL_TEXT)
            continue;
        term->value.text = ag_arena_str(&cursor->for_filter, term->value.text);
        bool is_stored_as_text = term->column->part == cursor->row_part && term->column->type->kind == AG_KIND_STR;
        if (is_stored_as_text && term->value.text.len > cursor->needle.len)
            cursor->needle = term->value.text;
    }
    cursor->owners = ag_find_owners(cursor->statement, filter->run_id, cursor->table->origin == AG_FROM_APPLICATIONS,
                                    &cursor->found);
}

static bool passes(ag_cursor *cursor)
{
    for (const ag_term *term = cursor->filter.terms; term < cursor->filter.terms + cursor->filter.term_count; term++) {
        ag_cell cell = term->value.kind ? ag_cursor_cell(cursor, term->column) : term->value;
        if (cell.kind != term->value.kind ||
            (cell.kind == AG_CELL_TEXT ? !ag_str_eq(cell.text, term->value.text) : cell.integer != term->value.integer))
            return false;
    }
    return true;
}

static void use_chunk(ag_cursor *cursor)
{
    ag_budget_spend(&cursor->statement->budget, (int64_t)cursor->chunk.len - cursor->chunk_spent);
    cursor->chunk_spent = (int64_t)cursor->chunk.len;
    cursor->rest = ag_buf_str(&cursor->chunk);
    cursor->hit = NULL;
}

/* Gives the value that the filter wants of a column, which may be absent. */
static ag_cell wanted_value(const ag_row_filter *filter, const char *column)
{
    for (size_t i = 0; i < filter->term_count; i++)
        if (filter->terms[i].value.kind && ag_str_is(filter->terms[i].column->name, column))
            return filter->terms[i].value;
    return (ag_cell){0};
}

/* They are copied, because another cursor on the same table would move the reader on. */
static void read_details(ag_cursor *cursor, const ag_listed_log *log)
{
    ag_detail_table first = cursor->table->details, last = first;
    if (first == AG_SETTING_ROWS) {
        ag_cell name = wanted_value(&cursor->filter, "name");
        first = name.kind ? ag_table_of_setting(name.text) : first;
        last = name.kind ? first : AG_DETAIL_TABLE_COUNT - 1;
    }
    for (ag_detail_table table = first; table <= last; table++)
        ag_buf_add_str(&cursor->chunk, ag_detail_rows(cursor->statement, log, table));
}

static void read_owner(ag_cursor *cursor)
{
    const ag_sql_table *table = cursor->table;
    const ag_listed_log *log = ag_owner_log(&cursor->walked, 0);
    const ag_app_reader *app = table->origin == AG_FROM_STORES ? ag_store_for(cursor->statement, log) : NULL;
    cursor->chunk.len = 0;
    if (table->origin == AG_FROM_DETAILS) {
        read_details(cursor, log);
    } else if (app && table->list) {
        ag_arena *saved = app->reader->arena, scratch = {0};
        app->reader->arena = &scratch;
        table->list(app, &cursor->chunk);
        app->reader->arena = saved;
        ag_arena_free(&scratch);
    } else if (app) {
        ag_cell stage = wanted_value(&cursor->filter, "stage_id");
        cursor->walk = ag_walk_begin(app, stage.kind ? AG_KEY(stage.integer) : AG_NO_KEY);
    }
    use_chunk(cursor);
}

/* A row whose bytes lack the text that it must have is passed over without being decoded. */
static bool take_row(ag_cursor *cursor, ag_str *bytes)
{
    if (cursor->needle.len && (!cursor->hit || cursor->hit < cursor->rest.ptr) &&
        !(cursor->hit = ag_str_find(cursor->rest, cursor->needle)))
        return false;
    while (ag_rows_next(&cursor->rest, bytes))
        if (!cursor->needle.len || cursor->hit < cursor->rest.ptr)
            return true;
    return false;
}

/* The listing's records lie all over the heap, so those of the next runs are fetched ahead. */
static void take_owner(ag_cursor *cursor)
{
    enum { LOG_AHEAD = 4, APP_AHEAD = 8, CACHE_LINE = 64 };
    const ag_owner *next = cursor->owners.items++;
    cursor->walked = *next;
    if (--cursor->owners.count < APP_AHEAD)
        return;
    __builtin_prefetch(next[APP_AHEAD].app->logs);
    for (size_t offset = 0; offset < sizeof(ag_listed_log); offset += CACHE_LINE)
        __builtin_prefetch((const char *)ag_owner_log(&next[LOG_AHEAD], 0) + offset);
}

bool ag_cursor_next(ag_cursor *cursor)
{
    ag_statement *statement = cursor->statement;
    while (!statement->err.code && ((++cursor->steps % STEPS_PER_CHECK && !statement->budget.is_exceeded) ||
                                    ag_statement_may_go_on(statement))) {
        ag_str bytes = AG_NO_STR;
        if (!cursor->rest.len || !take_row(cursor, &bytes)) {
            cursor->rest = AG_NO_STR;
            cursor->chunk.len = 0;
            if (cursor->walk && ag_list_next_tasks(cursor->walk, &cursor->chunk)) {
                use_chunk(cursor);
                continue;
            }
            end_walk(cursor);
            if (!cursor->owners.count)
                return false;
            take_owner(cursor);
            if (cursor->row_part < AG_MAX_ROW_PARTS) {
                read_owner(cursor);
                continue;
            }
        }
        ag_cursor_move_to(cursor, (ag_row_place){cursor->walked, bytes});
        if (passes(cursor))
            return true;
    }
    return false;
}
