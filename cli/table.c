#include "cli/table.h"

#include <inttypes.h>

#include "cli/output.h"
#include "insight/text/figures.h"

enum { DEFAULT_MAX_WIDTH = 60 };

void ag_table_cell(ag_text_table *table, const char *format, ...)
{
    char *text = AG_FORMAT_ARGUMENTS(format);
    ag_buf printable = {0};
    ag_buf_add_printable(&printable, ag_str_of(text));
    AG_APPEND(table->arena, table->cells, ag_arena_str(table->arena, ag_buf_str(&printable)));
    ag_buf_free(&printable);
    free(text);
}

void ag_table_figure(ag_text_table *table, double value, ag_figure_unit unit)
{
    ag_table_cell(table, "%s", ag_figure_text(table->arena, value, unit));
}

void ag_table_headings(ag_text_table *table, const char *headings)
{
    for (ag_str rest = ag_str_of(headings), heading; ag_str_split(&rest, ',', &heading);)
        ag_table_cell(table, "%.*s", AG_FMT(heading));
}

static int count_characters(ag_str text)
{
    int count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += (text.ptr[i] & 0xC0) != 0x80;
    return count;
}

static void print_row(const char *columns, const ag_str *cells, const int *widths)
{
    ag_buf line = {0};
    for (size_t i = 0; columns[i]; i++) {
        int padding = AG_MAX(widths[i] - count_characters(cells[i]), 0), in_front = columns[i] == 'r' ? padding : 0;
        ag_buf_printf(&line, "  %*s%s%*s", in_front, "", cells[i].ptr, padding - in_front, "");
    }
    while (line.len && line.data[line.len - 1] == ' ')
        line.len--;
    ag_print_line("%.*s", AG_FMT(ag_buf_str(&line)));
    ag_buf_free(&line);
}

void ag_table_print(const ag_text_table *table)
{
    size_t count = strlen(table->columns);
    AG_ASSERT(count && table->cells.count % count == 0);
    int *widths = AG_ARENA_NEW(table->arena, int, count);
    for (size_t i = 0; i < table->cells.count; i++) {
        int width = count_characters(table->cells.items[i]);
        if (width <= (table->max_width ? table->max_width : DEFAULT_MAX_WIDTH))
            widths[i % count] = AG_MAX(widths[i % count], width);
    }
    for (size_t i = 0; i < table->cells.count; i += count)
        print_row(table->columns, table->cells.items + i, widths);
}

void ag_print_omission(int64_t total, size_t shown)
{
    if (total > (int64_t)shown)
        ag_print_line("  and %" PRId64 " more; --limit shows them", total - (int64_t)shown);
}
