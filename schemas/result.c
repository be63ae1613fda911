/* A cell is a byte for its kind, and then a zigzag varint, eight bytes, or a varint length and a text. */
#include "schemas/result.h"

#include <inttypes.h>

static bool has_column(const ag_result *result, ag_str name)
{
    AG_EACH (column, result->columns)
        if (ag_str_eq(column->name, name))
            return true;
    return false;
}

void ag_result_add_column(ag_result *result, ag_str name)
{
    ag_buf valid = {0};
    ag_buf_add_utf8(&valid, name);
    size_t length = valid.len;
    for (int number = 2; has_column(result, ag_buf_str(&valid)); number++) {
        valid.len = length;
        ag_buf_printf(&valid, "_%d", number);
    }
    AG_APPEND(&result->arena, result->columns, (ag_result_column){ag_arena_str(&result->arena, ag_buf_str(&valid))});
    ag_buf_free(&valid);
}

static ag_cell_kind common_kind(ag_cell_kind a, ag_cell_kind b)
{
    ag_cell_kind wider = AG_MAX(a, b);
    return a && b && a != b && wider == AG_CELL_TIME ? AG_CELL_TEXT : wider;
}

void ag_result_add_cell(ag_result *result, size_t column, ag_cell cell)
{
    ag_buf *out = &result->cells;
    result->columns.items[column].kind = common_kind(result->columns.items[column].kind, cell.kind);
    ag_buf_add_char(out, (char)cell.kind);
    if (cell.kind == AG_CELL_BOOL || cell.kind == AG_CELL_INTEGER) {
        ag_buf_add_varint(out, ag_zigzag(cell.kind == AG_CELL_BOOL ? cell.flag : cell.integer));
    } else if (cell.kind == AG_CELL_REAL) {
        ag_buf_add(out, &cell.real, sizeof cell.real);
    } else if (cell.kind) {
        ag_buf_add_varint(out, cell.text.len);
        ag_buf_add_str(out, cell.text);
    }
}

ag_cell ag_result_next_cell(ag_str *rest)
{
    ag_cell cell = {(ag_cell_kind)*rest->ptr};
    *rest = ag_str_from(*rest, 1);
    uint64_t number = sizeof cell.real;
    if (cell.kind && cell.kind != AG_CELL_REAL)
        ag_take_varint(rest, &number);
    if (cell.kind == AG_CELL_BOOL)
        cell.flag = number;
    else if (cell.kind == AG_CELL_INTEGER)
        cell.integer = ag_unzigzag(number);
    else if (cell.kind == AG_CELL_REAL)
        memcpy(&cell.real, rest->ptr, sizeof cell.real);
    else if (cell.kind)
        cell.text = ag_str_head(*rest, number);
    if (cell.kind >= AG_CELL_REAL)
        *rest = ag_str_from(*rest, number);
    return cell;
}

ag_cell ag_cell_as(ag_cell cell, ag_cell_kind kind, ag_arena *arena)
{
    if (!cell.kind || cell.kind == kind)
        return cell;
    if (cell.kind == AG_CELL_BOOL)
        return ag_cell_as((ag_cell){AG_CELL_INTEGER, .integer = cell.flag}, kind, arena);
    if (kind == AG_CELL_REAL)
        return (ag_cell){kind, .real = (double)cell.integer};
    if (cell.kind == AG_CELL_INTEGER)
        return (ag_cell){kind, .text = ag_arena_printf(arena, "%" PRId64, cell.integer)};
    return (ag_cell){kind, .text = cell.kind == AG_CELL_REAL ? ag_arena_printf(arena, "%.15g", cell.real) : cell.text};
}

void ag_result_free(ag_result *result)
{
    ag_buf_free(&result->cells);
    ag_arena_free(&result->arena);
    *result = (ag_result){0};
}
