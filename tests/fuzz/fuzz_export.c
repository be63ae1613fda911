/* The input as an Accept header, and as a log's text and JSON on their way into each format. */
#include "server/export/accept.h"
#include "tests/fuzz/support.h"

#define ROW_FIELDS(X)                \
    X(text, "text", str, 0)          \
    X(time, "time", iso_time, 0)     \
    X(quoted, "quoted", raw_text, 0) \
    X(any, "any", raw, 0)
AG_DECLARE(fuzzed_row, ROW_FIELDS);
AG_DEFINE(fuzzed_row, NULL, ROW_FIELDS);

/* One line of the right number of cells, none of which begins like a formula. */
static void check_csv_row(ag_str line)
{
    bool is_quoted = false, begins_cell = true;
    size_t cells = 1;
    AG_ASSERT(ag_str_ends(line, "\r\n"));
    for (const char *at = line.ptr; at < line.ptr + line.len - 2; at++) {
        if (begins_cell)
            AG_ASSERT(!memchr("=+@\t\r", at[*at == '"' && at[1] != '"'], 5));
        is_quoted ^= *at == '"';
        AG_ASSERT(is_quoted || (*at != '\r' && *at != '\n'));
        begins_cell = !is_quoted && *at == ',';
        cells += begins_cell;
    }
    AG_ASSERT(!is_quoted && cells == ag_fuzzed_row_type.count);
}

void fuzz(ag_str input, ag_arena *arena)
{
    (void)arena;
    AG_ASSERT(ag_accepted_format(input) < ag_export_format_type.count);
    for (ag_export_format format = AG_AS_JSON + 1; format < ag_export_format_type.count; format++) {
        ag_export export;
        ag_export_begin(&export, format, &ag_fuzzed_row_type);
        export.json.out.len = 0;
        AG_ASSERT(ag_export_add(&export, &(ag_fuzzed_row){input, input, input, input}, 1));
        ag_export_end(&export);
        if (format == AG_AS_CSV)
            check_csv_row(ag_buf_str(&export.json.out));
        ag_export_free(&export);
    }
}
