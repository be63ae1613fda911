/* RFC 4180. The fields of a nested record are columns with dotted names; a list or map is one cell of JSON. */
#include <ctype.h>
#include <math.h>

#include "base/clock.h"
#include "server/export/export.h"

/* Takes the prefix and the digits after it off the text, if it has both. */
static bool take_digits_after(ag_str *text, const char *prefix)
{
    size_t first = strlen(prefix), end = first;
    while (end < text->len && isdigit((unsigned char)text->ptr[end]))
        end++;
    if (end == first || !ag_str_starts(*text, prefix))
        return false;
    *text = ag_str_from(*text, end);
    return true;
}

/* "-5" and "-1.5" are numbers to a spreadsheet, but "-5+A1" is not. */
static bool is_negative_number(ag_str text)
{
    if (!take_digits_after(&text, "-"))
        return false;
    take_digits_after(&text, ".");
    return !text.len;
}

/* An apostrophe counts too, so that a reader can undo the guard by dropping the first one. */
static bool needs_guard(ag_str text)
{
    static const char *const wide_signs[] = {"＝", "＋", "－", "＠"};
    if (text.len && (text.ptr[0] == '\'' || (unsigned char)text.ptr[0] < ' '))
        return true;
    ag_str rest = text; /* some programs trim a cell before they look at it */
    while (rest.len && (unsigned char)rest.ptr[0] <= ' ')
        rest = ag_str_from(rest, 1);
    switch (rest.len ? rest.ptr[0] : ' ') {
    case '=':
    case '+':
    case '@':
        return true;
    case '-':
        return !is_negative_number(text);
    case '\xEF':
        for (size_t i = 0; i < AG_COUNT(wide_signs); i++)
            if (ag_str_starts(rest, wide_signs[i]))
                return true;
        return false;
    default:
        return false;
    }
}

enum { NEEDS_QUOTES = 1, IS_QUOTE = 2 };

/* A semicolon or a tab is the separator of some spreadsheets, and an empty text must differ from an absent one. */
static unsigned traits_of(ag_str text)
{
    static const uint8_t of_byte[256] = {['"'] = NEEDS_QUOTES | IS_QUOTE, [','] = NEEDS_QUOTES, ['\r'] = NEEDS_QUOTES,
                                         ['\n'] = NEEDS_QUOTES,           [';'] = NEEDS_QUOTES, ['\t'] = NEEDS_QUOTES};
    unsigned traits = text.len ? 0 : NEEDS_QUOTES;
    for (size_t i = 0; i < text.len && !(traits & IS_QUOTE); i++)
        traits |= of_byte[(unsigned char)text.ptr[i]];
    return traits;
}

static void add_text(ag_buf *out, ag_str text)
{
    unsigned traits = traits_of(text);
    if (traits & NEEDS_QUOTES)
        ag_buf_add_char(out, '"');
    if (needs_guard(text))
        ag_buf_add_char(out, '\'');
    for (const char *quote; (traits & IS_QUOTE) && (quote = memchr(text.ptr, '"', text.len));) {
        size_t length = (size_t)(quote + 1 - text.ptr);
        ag_buf_add_utf8(out, ag_str_head(text, length));
        ag_buf_add_char(out, '"');
        text = ag_str_from(text, length);
    }
    ag_buf_add_utf8(out, text);
    if (traits & NEEDS_QUOTES)
        ag_buf_add_char(out, '"');
}

/* With the Z of ISO 8601, which tools recognise, for Spark's GMT. */
static void add_time(ag_buf *out, int64_t time)
{
    char text[AG_DATE_SIZE];
    size_t length = ag_date_format(text, time) - strlen("GMT");
    text[length++] = 'Z';
    add_text(out, (ag_str){text, length});
}

static void add_json(ag_export *export, const ag_type *type, const void *member)
{
    ag_json *cell = export->state;
    cell->out.len = 0;
    ag_value_print(type, member, cell);
    add_text(&export->json.out, ag_buf_str(&cell->out));
}

static void add_scalar(ag_export *export, const ag_shape *shape, const void *value)
{
    ag_buf *out = &export->json.out;
    double number = shape->kind == AG_SHAPE_DOUBLE ? *(const double *)value : 0;
    if (shape->kind == AG_SHAPE_TEXT)
        add_text(out, *(const ag_str *)value);
    else if (shape->kind == AG_SHAPE_TIME)
        add_time(out, *(const int64_t *)value);
    else if (!isfinite(number))
        add_text(out, isnan(number) ? AG_STR("NaN") : number > 0 ? AG_STR("Infinity") : AG_STR("-Infinity"));
    else
        ag_value_print(shape->type, value, &export->json);
}

/* Ends each cell with a comma. */
static void add_cells(ag_export *export, const ag_shape *record_shape, const void *record)
{
    AG_EACH (shape, record_shape->children) {
        const void *member = ag_shape_member(shape, record);
        if (shape->kind == AG_SHAPE_STRUCT) {
            add_cells(export, shape, member);
            continue;
        }
        if (member && shape->kind == AG_SHAPE_INTEGER) /* nearly all */
            ag_json_integer(&export->json, *(const int64_t *)member);
        else if (member && shape->kind >= AG_SHAPE_LIST)
            add_json(export, shape->type, member);
        else if ((member = ag_shape_value(shape, record, &export->for_run)))
            add_scalar(export, shape, member);
        ag_buf_add_char(&export->json.out, ',');
    }
}

static void add_names(ag_export *export, const ag_shape *record_shape, const char *prefix)
{
    AG_EACH (shape, record_shape->children) {
        if (shape->kind == AG_SHAPE_STRUCT) {
            add_names(export, shape, ag_arena_printf(&export->arena, "%s%.*s.", prefix, AG_FMT(shape->name)).ptr);
            continue;
        }
        add_text(&export->json.out, ag_arena_printf(&export->arena, "%s%.*s", prefix, AG_FMT(shape->name)));
        ag_buf_add_char(&export->json.out, ',');
    }
}

static void end_line(ag_buf *out)
{
    out->len--; /* the last comma */
    ag_buf_add_str(out, AG_STR("\r\n"));
}

static void begin(ag_export *export)
{
    ag_json *cell = export->state = AG_ARENA_NEW(&export->arena, ag_json, 1);
    cell->compact = true;
    add_names(export, &export->shape, "");
    end_line(&export->json.out);
}

static bool add(ag_export *export, const void *const *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_cells(export, &export->shape, rows[i]);
        end_line(&export->json.out);
    }
    return true;
}

static void end(ag_export *export)
{
    ag_json *cell = export->state;
    ag_buf_free(&cell->out);
}

const ag_export_writer ag_csv_writer = {"text/csv;charset=utf-8", "csv", begin, add, end};
