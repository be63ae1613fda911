/* Checks and reads the parameters of a request by its route's rows. */
#include <math.h>

#include "base/clock.h"
#include "base/spelling.h"
#include "server/core/route.h"
#include "server/export/export.h"

enum { MAX_QUOTED_NAME = 64 };

const ag_param *const ag_export_params = AG_PARAMS(
    {"format", AG_PARAM_CHOICE, NULL, "Gives the rows in this format, whatever Accept says", &ag_export_format_type},
    {"list", AG_PARAM_TEXT, NULL, "In an export, the list whose items are the rows"},
    {"schemaOnly", AG_PARAM_FLAG, "false", "An export without rows, for which the application need not exist"});

const ag_param *ag_param_row(const ag_param *rows, const char *name)
{
    for (const ag_param *row = rows; row && row->name; row++)
        if (!strcmp(row->name, name))
            return row;
    return NULL;
}

/* A route that has a `format` of its own decides for itself. */
bool ag_takes_export_params(const ag_route *route)
{
    return route->reply && route->method == AG_GET && !ag_param_row(route->params, "format");
}

static const ag_param *row_named(const ag_request *request, const char *name)
{
    const ag_param *row = ag_param_row(request->route->params, name);
    row = row ? row : ag_param_row(ag_export_params, name);
    AG_ASSERT(row);
    return row;
}

/* An empty value counts as no value. */
static bool gives(const ag_str_entry *entry, const ag_param *row)
{
    return entry->value.len && ag_str_is(entry->key, row->name);
}

static ag_str text_of(const ag_request *request, const ag_param *row)
{
    AG_EACH (entry, request->query)
        if (gives(entry, row))
            return entry->value;
    return ag_str_of(row->default_value);
}

static bool parse_choice(const ag_type *choices, ag_str text, int64_t *value)
{
    for (*value = 0; *value < (int64_t)choices->count; ++*value)
        if (ag_str_is_nocase(text, choices->names[*value]))
            return true;
    return false;
}

static bool parse_number(const ag_param *row, ag_str text, int64_t *value)
{
    switch (row->kind) {
    case AG_PARAM_COUNT:
        return ag_str_to_i64(text, value) && *value >= 0;
    case AG_PARAM_LENGTH:
        return ag_str_to_i64(text, value) && *value >= -1;
    case AG_PARAM_DATE:
        return ag_date_parse(text, value);
    case AG_PARAM_CHOICE:
    case AG_PARAM_CHOICES:
        return parse_choice(row->choices, text, value);
    default:
        return ag_str_to_i64(text, value);
    }
}

/* Reads a double as Java does, with spaces around it and perhaps a suffix. It must be finite and not negative. */
static bool parse_quantile(ag_arena *arena, ag_str text, double *value)
{
    text = ag_str_trim(text);
    if (text.len && strchr("dDfF", text.ptr[text.len - 1]))
        text.len--;
    text = ag_arena_str(arena, text);
    char *end;
    *value = strtod(text.ptr, &end);
    return text.len && end == text.ptr + text.len && isfinite(*value) && *value >= 0;
}

static int compare_doubles(const void *a, const void *b)
{
    return AG_COMPARE(*(const double *)a, *(const double *)b);
}

/* On false, *item is the one at fault. */
static bool parse_quantiles(ag_arena *arena, ag_str text, ag_f64_list *list, ag_str *item)
{
    while (ag_str_ends(text, ",")) /* Java's split drops empty items at the end */
        text.len--;
    for (double value; ag_str_split(&text, ',', item);) {
        if (!parse_quantile(arena, *item, &value))
            return false;
        AG_APPEND(arena, *list, value);
    }
    AG_SORT(*list, compare_doubles);
    return true;
}

static ag_str describe_expected(ag_arena *arena, const ag_param *row)
{
    switch (row->kind) {
    case AG_PARAM_COUNT:
        return AG_STR("an integer from 0");
    case AG_PARAM_LENGTH:
        return AG_STR("an integer from 0, or -1 for all");
    case AG_PARAM_INTEGER:
        return AG_STR("an integer");
    case AG_PARAM_QUANTILES:
        return AG_STR("a double");
    default:
        break;
    }
    ag_str names = AG_STR("one of");
    for (size_t i = 0; i < row->choices->count; i++)
        names = ag_arena_printf(arena, "%s%s %s", names.ptr, i ? "," : "", row->choices->names[i]);
    return names;
}

static bool check_value(ag_request *request, const ag_param *row, ag_str text)
{
    if (row->kind == AG_PARAM_TEXT || row->kind == AG_PARAM_FLAG) /* To Spark, any flag but true is false. */
        return true;
    int64_t number;
    if (row->kind == AG_PARAM_QUANTILES ? parse_quantiles(&request->arena, text, &(ag_f64_list){0}, &text)
                                        : parse_number(row, text, &number))
        return true;
    if (row->kind == AG_PARAM_DATE)
        return ag_fail(&request->err, AG_BAD_REQUEST, "Couldn't parse date: %.*s", AG_FMT(text));
    ag_str expected = describe_expected(&request->arena, row);
    return ag_fail(&request->err, AG_BAD_REQUEST, "Bad value for parameter \"%s\".  Expected %s, got \"%.*s\"",
                   row->name, expected.ptr, AG_FMT(text));
}

static bool check_rows(ag_request *request, const ag_param *rows)
{
    for (const ag_param *row = rows; row && row->name; row++) {
        if (row->is_required && !text_of(request, row).ptr)
            return ag_fail(&request->err, AG_BAD_REQUEST, "Missing parameter \"%s\".", row->name);
        AG_EACH (entry, request->query)
            if (gives(entry, row) && !check_value(request, row, entry->value))
                return false;
    }
    return true;
}

static bool check_name(ag_request *request, const ag_str_entry *given)
{
    /* A gateway such as Knox adds one of these to every request. */
    if (ag_str_is(given->key, "doAs") || ag_str_is(given->key, "user.name"))
        return true;
    const ag_route *route = request->route;
    const ag_param *tables[] = {route->params, ag_takes_export_params(route) ? ag_export_params : NULL};
    /* This asks any export for all its rows, so that a client need not know which routes have pages. */
    if (tables[1] && ag_param_text(request, "format").ptr && ag_str_is(given->key, "length") &&
        ag_str_is(given->value, "-1"))
        return true;
    ag_suggestion suggestion = {given->key};
    const char *names = NULL;
    for (size_t i = 0; i < AG_COUNT(tables); i++)
        for (const ag_param *row = tables[i]; row && row->name; row++)
            if (ag_str_is(given->key, row->name))
                return true;
    for (size_t i = 0; i < AG_COUNT(tables); i++)
        for (const ag_param *row = tables[i]; row && row->name; row++) {
            ag_suggestion_offer(&suggestion, ag_str_of(row->name));
            names = names ? ag_arena_printf(&request->arena, "%s, %s", names, row->name).ptr : row->name;
        }
    const char *hint = ag_suggestion_hint(&suggestion, "", &request->arena);
    return ag_fail(&request->err, AG_BAD_REQUEST, "Unknown parameter \"%.*s\"%s  This route takes %s.",
                   AG_FMT(ag_str_cut(given->key, MAX_QUOTED_NAME)), *hint ? hint : ".", names ? names : "none");
}

bool ag_params_check(ag_request *request)
{
    const ag_route *route = request->route;
    AG_EACH (given, request->query)
        if (!route->is_sparks && !check_name(request, given))
            return false;
    return check_rows(request, route->params) &&
           (!ag_takes_export_params(route) || check_rows(request, ag_export_params));
}

static int64_t number_of(const ag_param *row, ag_str text)
{
    int64_t value = AG_NONE;
    AG_ASSERT(!text.ptr || parse_number(row, text, &value));
    return value;
}

int64_t ag_param_number(const ag_request *request, const char *name)
{
    const ag_param *row = row_named(request, name);
    return number_of(row, text_of(request, row));
}

bool ag_param_flag(const ag_request *request, const char *name)
{
    return ag_str_is_nocase(ag_param_text(request, name), "true");
}

ag_str ag_param_text(const ag_request *request, const char *name)
{
    return text_of(request, row_named(request, name));
}

static uint32_t bit_of(const ag_param *row, ag_str choice)
{
    int64_t number = number_of(row, choice);
    AG_ASSERT(number >= 0 && number < 32);
    return 1U << number;
}

uint32_t ag_param_set(const ag_request *request, const char *name)
{
    const ag_param *row = row_named(request, name);
    uint32_t set = 0;
    AG_EACH (entry, request->query)
        if (gives(entry, row))
            set |= bit_of(row, entry->value);
    return set || !row->default_value ? set : bit_of(row, ag_str_of(row->default_value));
}

ag_f64_list ag_param_quantiles(ag_request *request, const char *name)
{
    ag_f64_list list = {0};
    ag_str item;
    AG_ASSERT(parse_quantiles(&request->arena, ag_param_text(request, name), &list, &item));
    return list;
}
