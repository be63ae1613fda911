#include "schemas/schema.h"

const ag_type ag_i64_type = {AG_KIND_I64, sizeof(ag_i64)};
const ag_type ag_date_type = {AG_KIND_DATE, sizeof(ag_date)};
const ag_type ag_f64_type = {AG_KIND_F64, sizeof(ag_f64)};
const ag_type ag_number_type = {AG_KIND_F64, sizeof(ag_number)};
const ag_type ag_flag_type = {AG_KIND_BOOL, sizeof(ag_flag)};
const ag_type ag_str_type = {AG_KIND_STR, sizeof(ag_str)};
const ag_type ag_text_type = {AG_KIND_TEXT, sizeof(ag_text)};
const ag_type ag_raw_type = {AG_KIND_JSON, sizeof(ag_raw)};
const ag_type ag_epoch_type = {AG_KIND_I64, sizeof(ag_epoch)};
const ag_type ag_iso_time_type = {AG_KIND_STR, sizeof(ag_iso_time)};
const ag_type ag_raw_text_type = {AG_KIND_JSON, sizeof(ag_raw_text)};
AG_DEFINE_CONTAINERS(i64);
AG_DEFINE_CONTAINERS(f64);
AG_DEFINE_CONTAINERS(str);
AG_DEFINE_CONTAINERS(text);
AG_DEFINE_CONTAINERS(raw);
AG_DEFINE_CONTAINERS(str_list);
AG_DEFINE_CONTAINERS(f64_list);
AG_DEFINE_CONTAINERS(i64_list);

void ag_record_init(const ag_type *type, void *record)
{
    memset(record, 0, type->size);
    const ag_field *fields = type->fields();
    for (const ag_field *field = fields; field < fields + type->count; field++) {
        void *member = (char *)record + field->offset;
        if (field->type->kind == AG_KIND_STRUCT)
            ag_record_init(field->type, member);
        else if ((field->flags & AG_OPTIONAL) && ag_kind_is_integer(field->type->kind))
            *(int64_t *)member = AG_NONE;
    }
}

static void *duplicate(ag_arena *arena, const void *bytes, size_t size)
{
    return bytes && size ? memcpy(ag_arena_take(arena, size), bytes, size) : NULL;
}

void ag_value_own(const ag_type *type, void *value, ag_arena *arena)
{
    switch (type->kind) {
    case AG_KIND_STR:
    case AG_KIND_TEXT:
    case AG_KIND_JSON:
        *(ag_str *)value = ag_arena_str(arena, *(ag_str *)value);
        break;
    case AG_KIND_STRUCT: {
        const ag_field *fields = type->fields();
        for (const ag_field *field = fields; field < fields + type->count; field++)
            ag_value_own(field->type, (char *)value + field->offset, arena);
        break;
    }
    case AG_KIND_REF:
        if ((*(void **)value = duplicate(arena, *(void **)value, type->item->size)))
            ag_value_own(type->item, *(void **)value, arena);
        break;
    case AG_KIND_LIST:
    case AG_KIND_MAP: {
        ag_any_list *list = value;
        size_t size = ag_item_size(type), key_size = type->kind == AG_KIND_MAP ? sizeof(ag_str) : 0;
        list->items = duplicate(arena, list->items, list->count * size);
        for (size_t i = 0; list->items && i < list->count; i++) {
            if (key_size)
                ag_value_own(&ag_str_type, list->items + i * size, arena);
            ag_value_own(type->item, list->items + i * size + key_size, arena);
        }
        break;
    }
    default:
        break;
    }
}

ag_str ag_map_value(ag_text_map map, const char *key)
{
    AG_EACH (entry, map)
        if (ag_str_is(entry->key, key))
            return entry->value;
    return AG_NO_STR;
}

void ag_sort_distinct(ag_i64_list *ids)
{
    AG_SORT(*ids, ag_compare_i64s);
    size_t kept = 0;
    for (size_t i = 0; i < ids->count; i++)
        if (!kept || ids->items[i] != ids->items[kept - 1])
            ids->items[kept++] = ids->items[i];
    ids->count = kept;
}
