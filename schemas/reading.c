#include "schemas/reading.h"

#include "base/clock.h"
#include "base/json_tree.h"

typedef struct {
    ag_arena *arena;
    bool may_lack_keys;
} reading;

static bool read_value(const ag_type *type, void *value, json_object *json, const reading *r);

static bool read_fields(const ag_type *type, void *record, json_object *object, const reading *r)
{
    ag_record_init(type, record);
    const ag_field *fields = type->fields();
    for (const ag_field *field = fields; field < fields + type->count; field++) {
        json_object *json = object;
        if (field->flags & AG_HIDDEN)
            continue;
        bool is_there = (field->flags & AG_FLAT) ||
                        json_object_object_get_ex(object, ag_arena_str(r->arena, ag_field_name(field)).ptr, &json);
        if (is_there ? !read_value(field->type, (char *)record + field->offset, json, r)
                     : !(field->flags & AG_OPTIONAL) && !r->may_lack_keys)
            return false;
    }
    return true;
}

static bool read_list(const ag_type *type, ag_any_list *list, json_object *array, const reading *r)
{
    size_t size = ag_item_size(type), count = json_object_array_length(array);
    *list = (ag_any_list){ag_arena_alloc(r->arena, count * size), count};
    for (size_t i = 0; i < count; i++)
        if (!read_value(type->item, list->items + i * size, json_object_array_get_idx(array, i), r))
            return false;
    return true;
}

static bool read_map(const ag_type *type, ag_any_list *map, json_object *object, const reading *r)
{
    size_t size = ag_item_size(type);
    *map = (ag_any_list){ag_arena_alloc(r->arena, (size_t)json_object_object_length(object) * size)};
    json_object_object_foreach(object, key, json)
    {
        char *entry = map->items + map->count++ * size;
        *(ag_str *)entry = ag_arena_str(r->arena, ag_str_of(key));
        if (!read_value(type->item, entry + sizeof(ag_str), json, r))
            return false;
    }
    return true;
}

static bool read_enum(const ag_type *type, unsigned *value, ag_str name)
{
    for (*value = 0; *value < type->count; ++*value)
        if (ag_str_is(name, type->names[*value]))
            return true;
    return false;
}

static bool read_value(const ag_type *type, void *value, json_object *json, const reading *r)
{
    ag_str text = ag_json_text_of(json);
    switch (type->kind) {
    case AG_KIND_I64:
        *(int64_t *)value = json_object_get_int64(json);
        return json_object_is_type(json, json_type_int);
    case AG_KIND_DATE:
        return text.ptr && ag_date_parse(text, value);
    case AG_KIND_F64: /* NaN and the infinities are strings. */
        *(double *)value = json_object_get_double(json);
        return text.ptr || json_object_is_type(json, json_type_double) || json_object_is_type(json, json_type_int);
    case AG_KIND_BOOL:
        *(bool *)value = json_object_get_boolean(json);
        return json_object_is_type(json, json_type_boolean);
    case AG_KIND_STR:
    case AG_KIND_TEXT:
        *(ag_str *)value = ag_arena_str(r->arena, text);
        return text.ptr || !json; /* An absent text that is not optional is printed as null. */
    case AG_KIND_JSON:
        *(ag_str *)value = ag_arena_str(r->arena, ag_json_serialize(json));
        return true;
    case AG_KIND_ENUM:
        return read_enum(type, value, text);
    case AG_KIND_REF:
        *(void **)value = json ? ag_arena_alloc(r->arena, type->item->size) : NULL;
        return !json || read_value(type->item, *(void **)value, json, r);
    case AG_KIND_LIST:
        return json_object_is_type(json, json_type_array) && read_list(type, value, json, r);
    case AG_KIND_MAP:
        return json_object_is_type(json, json_type_object) && read_map(type, value, json, r);
    case AG_KIND_STRUCT:
        return json_object_is_type(json, json_type_object) && read_fields(type, value, json, r);
    default:
        return false;
    }
}

static bool read_text(const ag_type *type, void *record, ag_str json, const reading *r)
{
    json_object *object = ag_json_parse_object(json);
    bool is_read = read_value(type, record, object, r);
    json_object_put(object);
    return is_read;
}

bool ag_record_read(const ag_type *type, void *record, ag_str json, ag_arena *arena)
{
    return read_text(type, record, json, &(reading){arena});
}

bool ag_record_read_older(const ag_type *type, void *record, ag_str json, ag_arena *arena)
{
    return read_text(type, record, json, &(reading){arena, true});
}
