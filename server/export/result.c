/* JSON gives each value as it is. Arrow and CSV have one type for a column, which is the widest of its values. */
#include "server/export/result.h"

typedef struct {
    const ag_result *result;
    ag_json *out;
    bool (*flush)(void *context);
    void *context;
} printer;

static void print_cell(ag_json *json, ag_cell cell)
{
    switch (cell.kind) {
    case AG_CELL_NULL:
        ag_json_raw(json, AG_STR("null"));
        break;
    case AG_CELL_BOOL:
        ag_json_bool(json, cell.flag);
        break;
    case AG_CELL_INTEGER:
        ag_json_integer(json, cell.integer);
        break;
    case AG_CELL_REAL:
        ag_json_double(json, cell.real);
        break;
    default:
        ag_json_string(json, cell.text);
    }
}

static bool print_objects(const printer *self, bool as_lines)
{
    ag_json *json = self->out;
    ag_str rest = ag_buf_str(&self->result->cells);
    json->compact |= as_lines;
    if (!as_lines)
        ag_json_begin_array(json);
    while (rest.len) {
        ag_json_begin_object(json);
        AG_EACH (column, self->result->columns) {
            ag_json_key(json, column->name);
            print_cell(json, ag_result_next_cell(&rest));
        }
        ag_json_end_object(json);
        if (as_lines)
            ag_buf_add_char(&json->out, '\n');
        if (!self->flush(self->context))
            return false;
    }
    if (!as_lines)
        ag_json_end_array(json);
    return true;
}

/* A row is an array of pointers to its values. */
static ag_shape shape_of(const ag_result *result, ag_arena *arena)
{
    static const ag_type *const types[] = {
        [AG_CELL_NULL] = &ag_str_type, [AG_CELL_BOOL] = &ag_flag_type,     [AG_CELL_INTEGER] = &ag_i64_type,
        [AG_CELL_REAL] = &ag_f64_type, [AG_CELL_TIME] = &ag_iso_time_type, [AG_CELL_TEXT] = &ag_str_type};
    ag_shape row = {AG_SHAPE_STRUCT};
    AG_EACH (column, result->columns) {
        ag_shape shape = ag_shape_of(types[column->kind], arena).children.items[0];
        shape.name = column->name;
        shape.absence = AG_BEHIND_POINTER;
        shape.offset = row.children.count * sizeof(void *);
        AG_APPEND(arena, row.children, shape);
    }
    return row;
}

static void move_output(ag_export *export, ag_json *out)
{
    ag_buf_add_str(&out->out, ag_buf_str(&export->json.out));
    export->json.out.len = 0;
}

static bool export_rows(const printer *self, ag_export_format format)
{
    const ag_result *result = self->result;
    size_t width = result->columns.count;
    ag_arena arena = {0}, for_row = {0};
    ag_cell *cells = AG_ARENA_NEW(&arena, ag_cell, width);
    const void **row = AG_ARENA_NEW(&arena, const void *, width);
    ag_export export;
    ag_export_begin_shaped(&export, format, &(ag_type){AG_KIND_STRUCT, width * sizeof *row}, shape_of(result, &arena));
    bool is_wanted = true;
    for (ag_str rest = ag_buf_str(&result->cells); rest.len && is_wanted; ag_arena_reset(&for_row)) {
        for (size_t i = 0; i < width; i++) {
            cells[i] = ag_cell_as(ag_result_next_cell(&rest), result->columns.items[i].kind, &for_row);
            row[i] = cells[i].kind ? &cells[i].text : NULL; /* All members of the union begin there. */
        }
        AG_ASSERT(
            ag_export_add(&export, (const void *)row, 1)); /* A whole result is smaller than any format's limit. */
        move_output(&export, self->out);
        is_wanted = self->flush(self->context);
    }
    ag_export_end(&export);
    move_output(&export, self->out);
    ag_export_free(&export);
    ag_arena_free(&for_row);
    ag_arena_free(&arena);
    return is_wanted;
}

bool ag_print_result(const ag_result *result, ag_export_format format, ag_json *out, bool (*flush)(void *context),
                     void *context)
{
    printer self = {result, out, flush, context};
    return format == AG_AS_JSON || format == AG_AS_NDJSON ? print_objects(&self, format == AG_AS_NDJSON)
                                                          : export_rows(&self, format);
}
