#include "redact/records.h"

#include <json-c/json.h>

typedef struct {
    const ag_masker *masker;
    ag_arena *arena;
    bool is_dry_run, has_secret;
} masking;

static void replace(masking *m, ag_str *text, ag_str masked)
{
    if (AG_LIKELY(masked.ptr == text->ptr))
        return;
    m->has_secret = true;
    if (!m->is_dry_run)
        *text = masked;
}

/* A mask outside quotes would break the JSON, which then becomes one string. */
static ag_str mask_json(masking *m, ag_str json)
{
    ag_str masked = ag_mask_text(m->masker, json, m->arena);
    if (masked.ptr == json.ptr)
        return json;
    json_tokener *parser = json_tokener_new();
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT);
    json_object *parsed = json_tokener_parse_ex(parser, masked.ptr, -1);
    if (!parsed) {
        ag_json quoted = {0};
        ag_json_string(&quoted, masked);
        masked = ag_arena_str(m->arena, ag_buf_str(&quoted.out));
        ag_buf_free(&quoted.out);
    }
    json_object_put(parsed);
    json_tokener_free(parser);
    return masked;
}

static bool is_text(const ag_type *type)
{
    return type->kind == AG_KIND_STR || type->kind == AG_KIND_TEXT;
}

static void mask_value(masking *m, const ag_type *type, void *value, unsigned flags);

static void mask_map(masking *m, const ag_type *type, const ag_any_list *map, unsigned flags)
{
    for (size_t i = 0; i < map->count; i++) {
        ag_str *key = (ag_str *)(map->items + i * ag_item_size(type)), *value = key + 1;
        if (!is_text(type->item))
            mask_value(m, type->item, value, flags);
        else if (value->ptr)
            replace(m, value,
                    (flags & AG_SETTING ? ag_mask_setting : ag_mask_entry)(m->masker, *key, *value, m->arena));
        replace(m, key, ag_mask_identifier(m->masker, *key, m->arena));
    }
}

static void mask_value(masking *m, const ag_type *type, void *value, unsigned flags)
{
    switch (type->kind) {
    case AG_KIND_STR:
    case AG_KIND_TEXT:
        replace(m, value,
                (flags & AG_IDENTIFIER ? ag_mask_identifier : ag_mask_text)(m->masker, *(ag_str *)value, m->arena));
        break;
    case AG_KIND_JSON:
        replace(m, value, mask_json(m, *(ag_str *)value));
        break;
    case AG_KIND_STRUCT:
        for (const ag_field *field = type->fields(), *end = field + type->count; field < end; field++)
            if (field->type->kind >= AG_KIND_STR && !(field->flags & AG_UNMASKED))
                mask_value(m, field->type, (char *)value + field->offset, field->flags);
        break;
    case AG_KIND_REF:
        if (*(void **)value)
            mask_value(m, type->item, *(void **)value, flags);
        break;
    case AG_KIND_LIST: {
        const ag_any_list *list = value;
        for (size_t i = 0; type->item->kind >= AG_KIND_STR && i < list->count; i++)
            mask_value(m, type->item, list->items + i * type->item->size, flags);
        break;
    }
    case AG_KIND_MAP:
        mask_map(m, type, value, flags);
        break;
    default:
        break;
    }
}

bool ag_mask_record(const ag_masker *masker, const ag_type *type, void *value, ag_arena *arena)
{
    masking m = {masker, arena};
    mask_value(&m, type, value, 0);
    return m.has_secret;
}

const void *ag_masked_copy(const ag_type *type, const void *value, ag_arena *arena)
{
    masking dry_run = {NULL, arena, .is_dry_run = true};
    mask_value(&dry_run, type, (void *)value, 0);
    if (!dry_run.has_secret)
        return value;
    void *copy = memcpy(ag_arena_take(arena, type->size), value, type->size);
    ag_value_own(type, copy, arena);
    ag_mask_record(NULL, type, copy, arena);
    return copy;
}

typedef struct {
    ag_tap tap; /* It is first, so that its function finds the rest. */
    ag_json *json;
    ag_tap *next;
    ag_arena *arena;
} masking_tap;

static bool print_masked(ag_tap *tap, const ag_type *type, const void *values, size_t count)
{
    const masking_tap *self = (const masking_tap *)tap;
    self->json->tap = self->next;
    for (size_t i = 0; i < count; i++)
        ag_value_print(type, ag_masked_copy(type, (const char *)values + i * type->size, self->arena), self->json);
    self->json->tap = tap;
    return true;
}

void ag_mask_printed_values(ag_json *json, ag_arena *arena)
{
    masking_tap *tap = AG_ARENA_NEW(arena, masking_tap, 1);
    *tap = (masking_tap){{print_masked}, json, json->tap, arena};
    json->tap = tap;
}
