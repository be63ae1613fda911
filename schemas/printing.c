/* Values as JSON. */
#include <math.h>

#include "schemas/schema.h"

static void print_value(const ag_type *type, const void *value, ag_json *json);

static bool is_absent(const ag_type *type, const void *value)
{
    if (ag_kind_is_integer(type->kind))
        return *(const int64_t *)value == AG_NONE;
    return ag_kind_points(type->kind) && !*(void *const *)value;
}

void ag_record_print_fields(const ag_type *type, const void *record, ag_json *json)
{
    const ag_field *fields = type->fields();
    for (const ag_field *field = fields; field < fields + type->count; field++) {
        const void *member = (const char *)record + field->offset;
        if (field->flags &&
            ((field->flags & AG_HIDDEN) || ((field->flags & AG_OPTIONAL) && is_absent(field->type, member))))
            continue;
        if (field->flags & AG_FLAT) {
            ag_record_print_fields(field->type, member, json);
            continue;
        }
        if (field->type->kind == AG_KIND_I64) { /* Most of what is printed. */
            ag_json_integer_member(json, field->quoted, field->name_length + 2U, *(const int64_t *)member);
            continue;
        }
        ag_json_quoted_key(json, field->quoted, field->name_length + 2U);
        print_value(field->type, member, json);
    }
}

static void print_items(const ag_type *type, const ag_any_list *list, ag_json *json)
{
    size_t size = ag_item_size(type), key_size = type->kind == AG_KIND_MAP ? sizeof(ag_str) : 0;
    for (size_t i = 0; i < list->count; i++) {
        if (key_size)
            ag_json_key(json, *(const ag_str *)(list->items + i * size));
        print_value(type->item, list->items + i * size + key_size, json);
    }
}

static void print_value(const ag_type *type, const void *value, ag_json *json)
{
    switch (type->kind) {
    case AG_KIND_I64:
        ag_json_integer(json, *(const int64_t *)value);
        break;
    case AG_KIND_DATE:
        ag_json_date(json, *(const int64_t *)value);
        break;
    case AG_KIND_F64: {
        double number = *(const double *)value;
        if (type == &ag_number_type && fabs(number) < 0x1p63 && number == trunc(number))
            ag_json_integer(json, (int64_t)number);
        else
            ag_json_double(json, number);
        break;
    }
    case AG_KIND_BOOL:
        ag_json_bool(json, *(const bool *)value);
        break;
    case AG_KIND_STR:
    case AG_KIND_TEXT:
        ag_json_string(json, *(const ag_str *)value);
        break;
    case AG_KIND_JSON:
        ag_json_raw(json, ag_str_or(*(const ag_str *)value, AG_STR("null")));
        break;
    case AG_KIND_ENUM:
        ag_json_string(json, ag_str_of(type->names[*(const unsigned *)value]));
        break;
    case AG_KIND_REF:
        if (*(void *const *)value)
            print_value(type->item, *(void *const *)value, json);
        else
            ag_json_raw(json, AG_STR("null"));
        break;
    case AG_KIND_LIST:
        ag_json_begin_array(json);
        print_items(type, value, json);
        ag_json_end_array(json);
        break;
    case AG_KIND_STRUCT:
    case AG_KIND_MAP:
        ag_json_begin_object(json);
        if (type->kind == AG_KIND_STRUCT)
            ag_record_print_fields(type, value, json);
        else
            print_items(type, value, json);
        ag_json_end_object(json);
        break;
    case AG_KIND_CUSTOM:
        break;
    }
}

void ag_values_print(const ag_type *type, const void *values, size_t count, ag_json *json)
{
    ag_tap *tap = json->tap;
    if (tap && tap->take(tap, type, values, count))
        return;
    for (size_t i = 0; i < count; i++)
        print_value(type, (const char *)values + i * type->size, json);
}

void ag_value_print(const ag_type *type, const void *value, ag_json *json)
{
    ag_values_print(type, value, 1, json);
}
