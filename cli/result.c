#include "cli/result.h"

#include <inttypes.h>
#include <math.h>

#include "cli/answer.h"
#include "cli/table.h"

bool ag_choose_result_form(const char *name, ag_result_form *form, ag_error *err)
{
    *form = (ag_result_form){!strcasecmp(name, "table")};
    while (!form->is_table && strcasecmp(name, ag_export_format_type.names[form->format]) != 0)
        if (++form->format == ag_export_format_type.count)
            return ag_fail(err, AG_BAD_REQUEST, "--format takes table, json, ndjson, csv or arrow, not \"%s\"", name);
    return true;
}

/* A table is for people, so a fraction is rounded. The other forms have every digit. */
static void add_cell(ag_text_table *table, ag_cell cell)
{
    if (cell.kind == AG_CELL_BOOL)
        ag_table_cell(table, "%s", cell.flag ? "true" : "false");
    else if (cell.kind == AG_CELL_INTEGER)
        ag_table_cell(table, "%" PRId64, cell.integer);
    else if (cell.kind == AG_CELL_REAL && fabs(cell.real) < 1e15 && cell.real == trunc(cell.real))
        ag_table_cell(table, "%.0f", cell.real);
    else if (cell.kind == AG_CELL_REAL)
        ag_table_cell(table, fabs(cell.real) >= 1 && fabs(cell.real) < 1e15 ? "%.2f" : "%.3g", cell.real);
    else
        ag_table_cell(table, "%.*s", AG_FMT(cell.kind ? cell.text : AG_STR("NULL")));
}

static void print_table(const ag_result *result)
{
    enum { MAX_WIDTH = 200 };
    ag_arena arena = {0};
    char *alignments = ag_arena_alloc(&arena, result->columns.count + 1);
    ag_text_table table = {&arena, alignments, MAX_WIDTH};
    AG_EACH (column, result->columns) {
        *alignments++ = column->kind == AG_CELL_INTEGER || column->kind == AG_CELL_REAL ? 'r' : 'l';
        ag_table_cell(&table, "%.*s", AG_FMT(column->name));
    }
    for (ag_str rest = ag_buf_str(&result->cells); rest.len;)
        add_cell(&table, ag_result_next_cell(&rest));
    ag_table_print(&table);
    ag_arena_free(&arena);
}

typedef struct {
    ag_json json;
    ag_answer_form form;
    ag_error *err;
} output;

static bool write_part(output *self)
{
    bool is_written = ag_standard_output.take(ag_standard_output.context, &self->form, &self->json.out, self->err);
    self->json.out.len = 0;
    return is_written;
}

static bool flush(void *self)
{
    return ((output *)self)->json.out.len < AG_REPLY_PART_SIZE || write_part(self);
}

bool ag_output_result(const ag_result *result, ag_result_form form, ag_error *err)
{
    if (form.is_table) {
        print_table(result);
        return true;
    }
    output self = {.form.media_type = ag_str_of(ag_writer_of(form.format)->media_type), .err = err};
    self.form.is_last = ag_print_result(result, form.format, &self.json, flush, &self);
    bool is_written = self.form.is_last && write_part(&self);
    ag_buf_free(&self.json.out);
    return is_written;
}
