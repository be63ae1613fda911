/* The small parsers of text from a user or a log: settings, dates, offsets, statements and error messages. */
#include "base/clock.h"
#include "base/properties.h"
#include "catalog/core/offset.h"
#include "insight/core/statement.h"
#include "replay/wrapping.h"
#include "tests/fuzz/support.h"

static void parse_properties(ag_str input, ag_arena *arena)
{
    ag_properties properties = {0};
    ag_error err = {0};
    ag_buf copy = {0};
    ag_properties_parse(input, "file", arena, &properties, &err);
    AG_EACH (property, properties)
        AG_ASSERT(ag_buf_add_utf8(&copy, ag_str_of(property->key)) &&
                  ag_buf_add_utf8(&copy, ag_str_of(property->value)));
    ag_buf_free(&copy);
    ag_properties_parse_options(input, "variable", arena, &properties, &err);
}

void fuzz(ag_str input, ag_arena *arena)
{
    parse_properties(input, arena);
    int64_t first, second;
    if (ag_date_parse(input, &first))
        ag_date_format((char[AG_DATE_SIZE]){0}, first);
    ag_offset_parse(input, &first, &second);
    ag_statement_sql(input, arena);
    ag_describe_wrapping(input, arena);
}
