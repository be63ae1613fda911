#include "cli/result.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/output.h"
#include "cli/table.h"

bool ag_choose_result_form(const char *name, ag_result_form *form, ag_error *err)
{
    *form = (ag_result_form){!strcasecmp(name, "table")};
    while (!form->is_table && strcasecmp(name, ag_export_format_type.names[form->format]) != 0)
        if (++form->format == ag_export_format_type.count)
            return ag_fail(err, AG_BAD_REQUEST, "--format takes table, json, ndjson, csv or arrow, not \"%s\"", name);
    return form->format != AG_AS_ARROW || !isatty(STDOUT_FILENO) ||
           ag_fail(err, AG_BAD_REQUEST, "Arrow is binary: redirect it to a file, or ask for csv or ndjson");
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
    bool is_escaped; /* Unlike JSON, CSV has no escapes, so a log's text could steer the terminal. */
    ag_error *err;
} output;

static bool write_out(output *self)
{
    ag_str bytes = ag_buf_str(&self->json.out), line;
    while (self->is_escaped && ag_str_split(&bytes, '\n', &line) && bytes.ptr)
        ag_print_line("%.*s", AG_FMT(ag_str_head(line, line.len - ag_str_ends(line, "\r"))));
    self->json.out.len = 0;
    return self->is_escaped || ag_write_all(STDOUT_FILENO, bytes) ||
           ag_fail_errno(self->err, "cannot write the answer");
}

static bool flush(void *self)
{
    enum { PART_SIZE = 64 << 10 };
    return ((output *)self)->json.out.len < PART_SIZE || write_out(self);
}

bool ag_output_result(const ag_result *result, ag_result_form form, ag_error *err)
{
    if (form.is_table) {
        print_table(result);
        return true;
    }
    output self = {.is_escaped = form.format == AG_AS_CSV && isatty(STDOUT_FILENO), err};
    bool is_written = ag_print_result(result, form.format, &self.json, flush, &self);
    if (form.format == AG_AS_JSON)
        ag_buf_add_char(&self.json.out, '\n');
    is_written = is_written && write_out(&self);
    ag_buf_free(&self.json.out);
    return is_written;
}
