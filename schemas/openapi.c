#include "schemas/openapi.h"

static void put(ag_openapi *document, const char *text)
{
    ag_buf_add_str(&document->yaml->out, ag_str_of(text));
}

static void refer_to(ag_openapi *document, const ag_type *type)
{
    ag_buf_printf(&document->yaml->out, "{$ref: \"#/components/schemas/%s\"}", type->name);
    AG_EACH (known, document->named)
        if (!strcmp((*known)->name, type->name)) {
            AG_ASSERT(*known == type); /* Two types must not share a title. */
            return;
        }
    AG_PUSH(document->named, type);
}

static void wrap(ag_openapi *document, const char *before, const ag_type *item, const char *after)
{
    put(document, before);
    ag_openapi_schema(document, item);
    put(document, after);
}

void ag_openapi_schema(ag_openapi *document, const ag_type *type)
{
    switch (type->kind) {
    case AG_KIND_I64:
        put(document, "{type: integer, format: int64}");
        break;
    case AG_KIND_DATE:
        put(document, "{$ref: \"#/components/schemas/Date\"}");
        break;
    case AG_KIND_F64:
        put(document, "{$ref: \"#/components/schemas/Double\"}");
        break;
    case AG_KIND_BOOL:
        put(document, "{type: boolean}");
        break;
    case AG_KIND_STR:
    case AG_KIND_TEXT:
        put(document, "{type: string}");
        break;
    case AG_KIND_JSON:
    case AG_KIND_CUSTOM:
        put(document, "{}");
        break;
    case AG_KIND_ENUM:
    case AG_KIND_STRUCT:
        refer_to(document, type);
        break;
    case AG_KIND_REF:
        wrap(document, "{anyOf: [", type->item, ", {type: \"null\"}]}");
        break;
    case AG_KIND_LIST:
        wrap(document, "{type: array, items: ", type->item, "}");
        break;
    case AG_KIND_MAP:
        wrap(document, "{type: object, additionalProperties: ", type->item, "}");
        break;
    }
}

void ag_openapi_choices(ag_openapi *document, const ag_type *type)
{
    put(document, "type: string, enum: [");
    for (size_t i = 0; i < type->count; i++) {
        put(document, i ? ", " : "");
        ag_json_string(document->yaml, ag_str_of(type->names[i]));
    }
    put(document, "]");
}

typedef AG_VEC(const ag_field *) field_list;

static void list_printed_fields(const ag_type *type, field_list *printed)
{
    const ag_field *fields = type->fields();
    for (const ag_field *field = fields; field < fields + type->count; field++) {
        if (field->flags & AG_HIDDEN)
            continue;
        if (field->flags & AG_FLAT)
            list_printed_fields(field->type, printed);
        else
            AG_PUSH(*printed, field);
    }
}

static void define_struct(ag_openapi *document, const ag_type *type)
{
    field_list printed = {0};
    list_printed_fields(type, &printed);
    put(document, "\n      type: object\n      additionalProperties: false\n      required: [");
    const char *separator = "";
    AG_EACH (field, printed)
        if (!((*field)->flags & AG_OPTIONAL)) {
            put(document, separator);
            ag_json_string(document->yaml, ag_field_name(*field));
            separator = ", ";
        }
    put(document, "]\n      properties:");
    AG_EACH (field, printed) {
        const ag_type *member = (*field)->type;
        bool is_never_null = member->kind == AG_KIND_REF && ((*field)->flags & AG_OPTIONAL);
        put(document, "\n        ");
        ag_json_string(document->yaml, ag_field_name(*field));
        wrap(document, ": ", is_never_null ? member->item : member, "");
    }
    free(printed.items);
}

void ag_openapi_finish(ag_openapi *document)
{
    put(document, "components:\n"
                  "  schemas:\n"
                  "    Date:\n"
                  "      type: string\n"
                  "      pattern: '^-?\\d+-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}GMT$'\n"
                  "    Double:\n"
                  "      anyOf: [{type: number, format: double}, {type: string, enum: [NaN, Infinity, -Infinity]}]\n");
    for (size_t i = 0; i < document->named.count; i++) { /* A definition may add to the list. */
        const ag_type *type = document->named.items[i];
        ag_buf_printf(&document->yaml->out, "    %s:", type->name);
        if (type->kind == AG_KIND_STRUCT) {
            define_struct(document, type);
        } else {
            put(document, " {");
            ag_openapi_choices(document, type);
            put(document, "}");
        }
        put(document, "\n");
    }
    free(document->named.items);
}
