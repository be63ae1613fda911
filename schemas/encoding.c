/* The stored form of a value: its fields in table order, with no tags.
 *
 *   integer, date   varint of zigzag + 1, which wraps so that AG_NONE is 0
 *   AG_DELTA        the same of its difference from the one before
 *   double          8 bytes            bool, enum   varint
 *   text            varint of length + 1 (0: absent), then the bytes
 *   ref             0, or 1 and the value
 *   list, map       varint count, then each item, or each key and value */
#include "base/map.h"
#include "schemas/schema.h"

typedef struct {
    int64_t last[32];
} deltas;

static int64_t *last_like(deltas *ids, const ag_field *field)
{
    return &ids->last[field->quoted[1] & 31];
}

static void encode(const ag_type *type, const void *value, deltas *ids, ag_buf *out);

static void encode_deltas(const ag_field *field, const void *member, int64_t *last, ag_buf *out)
{
    ag_i64_list list = field->type->item ? *(const ag_i64_list *)member : (ag_i64_list){(int64_t *)member, 1};
    if (field->type->item)
        ag_buf_add_varint(out, list.count);
    AG_EACH (id, list) {
        ag_buf_add_varint(out, ag_zigzag(*id - *last) + 1);
        *last = *id;
    }
}

static inline void encode_text(const ag_str *text, ag_buf *out)
{
    ag_buf_add_varint(out, text->ptr ? text->len + 1 : 0);
    if (text->ptr)
        ag_buf_add_str(out, *text);
}

static void encode_struct(const ag_type *type, const char *record, deltas *ids, ag_buf *out)
{
    const ag_field *fields = type->fields(), *end = fields + type->count;
    for (const ag_field *field = fields; field < end; field++) {
        const void *member = record + field->offset;
        if (AG_UNLIKELY(field->flags & (AG_DERIVED | AG_DELTA))) {
            if (field->flags & AG_DELTA)
                encode_deltas(field, member, last_like(ids, field), out);
            continue;
        }
        if (field->type == &ag_i64_type) /* Nearly all fields are of these two types: spare them the call. */
            ag_buf_add_varint(out, ag_zigzag(*(const int64_t *)member) + 1);
        else if (field->type == &ag_str_type)
            encode_text(member, out);
        else
            encode(field->type, member, ids, out);
    }
}

static void encode(const ag_type *type, const void *value, deltas *ids, ag_buf *out)
{
    switch (type->kind) {
    case AG_KIND_I64:
    case AG_KIND_DATE:
        ag_buf_add_varint(out, ag_zigzag(*(const int64_t *)value) + 1);
        break;
    case AG_KIND_F64:
        ag_buf_add(out, value, sizeof(double));
        break;
    case AG_KIND_BOOL:
        ag_buf_add_varint(out, *(const bool *)value);
        break;
    case AG_KIND_ENUM:
        ag_buf_add_varint(out, *(const unsigned *)value);
        break;
    case AG_KIND_STR:
    case AG_KIND_TEXT:
    case AG_KIND_JSON:
        encode_text(value, out);
        break;
    case AG_KIND_STRUCT:
        encode_struct(type, value, ids, out);
        break;
    case AG_KIND_REF: {
        const void *target = *(void *const *)value;
        ag_buf_add_varint(out, target != NULL);
        if (target)
            encode(type->item, target, ids, out);
        break;
    }
    case AG_KIND_LIST:
    case AG_KIND_MAP: {
        const ag_any_list *list = value;
        size_t size = ag_item_size(type), key_size = type->kind == AG_KIND_MAP ? sizeof(ag_str) : 0;
        ag_buf_add_varint(out, list->count);
        for (size_t i = 0; i < list->count; i++) {
            if (key_size)
                encode_text((const ag_str *)(list->items + i * size), out);
            encode(type->item, list->items + i * size + key_size, ids, out);
        }
        break;
    }
    case AG_KIND_CUSTOM:
        break;
    }
}

void ag_value_encode(const ag_type *type, const void *value, ag_buf *out)
{
    encode(type, value, &(deltas){0}, out);
}

static bool decode(const ag_type *type, void *value, ag_str *bytes, deltas *ids, ag_arena *arena);

static void undo_deltas(const ag_field *field, void *member, int64_t *last)
{
    ag_i64_list list = field->type->item ? *(ag_i64_list *)member : (ag_i64_list){member, 1};
    AG_EACH (id, list)
        *last = *id += *last;
}

static bool decode_struct(const ag_type *type, void *record, ag_str *bytes, deltas *ids, ag_arena *arena)
{
    const ag_field *fields = type->fields();
    for (const ag_field *field = fields, *end = fields + type->count; field < end; field++) {
        void *member = (char *)record + field->offset;
        uint64_t number;
        /* Most fields are plain numbers, so spare them the call. */
        if (field->type == &ag_i64_type && !(field->flags & (AG_DERIVED | AG_DELTA))) {
            if (!ag_take_varint(bytes, &number))
                return false;
            *(int64_t *)member = ag_unzigzag(number - 1);
        } else if (!(field->flags & AG_DERIVED)) {
            if (!decode(field->type, member, bytes, ids, arena))
                return false;
            if (field->flags & AG_DELTA)
                undo_deltas(field, member, last_like(ids, field));
        } else if ((field->flags & AG_OPTIONAL) && field->type->kind <= AG_KIND_DATE)
            *(int64_t *)member = AG_NONE;
        else
            memset(member, 0, field->type->size);
    }
    return true;
}

static bool decode_list(const ag_type *type, ag_any_list *list, size_t count, ag_str *bytes, deltas *ids,
                        ag_arena *arena)
{
    size_t size = ag_item_size(type), key_size = type->kind == AG_KIND_MAP ? sizeof(ag_str) : 0;
    *list = (ag_any_list){count ? ag_arena_take(arena, count * size) : NULL, count};
    for (size_t i = 0; i < count; i++)
        if ((key_size && !decode(&ag_str_type, list->items + i * size, bytes, ids, arena)) ||
            !decode(type->item, list->items + i * size + key_size, bytes, ids, arena))
            return false;
    return true;
}

static bool decode(const ag_type *type, void *value, ag_str *bytes, deltas *ids, ag_arena *arena)
{
    if (type->kind == AG_KIND_STRUCT)
        return decode_struct(type, value, bytes, ids, arena);
    if (type->kind == AG_KIND_F64) {
        if (bytes->len < sizeof(double))
            return false;
        memcpy(value, bytes->ptr, sizeof(double));
        *bytes = ag_str_from(*bytes, sizeof(double));
        return true;
    }
    uint64_t number;
    if (!ag_take_varint(bytes, &number))
        return false;
    switch (type->kind) {
    case AG_KIND_BOOL:
        *(bool *)value = number;
        return true;
    case AG_KIND_ENUM:
        *(unsigned *)value = (unsigned)number;
        return number < type->count;
    case AG_KIND_STR:
    case AG_KIND_TEXT:
    case AG_KIND_JSON:
        if (number > bytes->len + 1)
            return false;
        *(ag_str *)value = number ? ag_str_head(*bytes, number - 1) : AG_NO_STR;
        *bytes = ag_str_from(*bytes, ((ag_str *)value)->len);
        return true;
    case AG_KIND_REF:
        *(void **)value = number ? ag_arena_take(arena, type->item->size) : NULL;
        return !number || decode(type->item, *(void **)value, bytes, ids, arena);
    case AG_KIND_LIST:
    case AG_KIND_MAP:
        return number <= bytes->len && decode_list(type, value, number, bytes, ids, arena);
    default:
        *(int64_t *)value = ag_unzigzag(number - 1);
        return true;
    }
}

bool ag_value_decode(const ag_type *type, void *value, ag_str bytes, ag_arena *arena)
{
    return decode(type, value, &bytes, &(deltas){0}, arena) && !bytes.len;
}

uint64_t ag_type_fingerprint(const ag_type *type, uint64_t previous)
{
    uint64_t hash = ag_stable_hash((ag_str){&(char){(char)type->kind}, 1}, previous);
    if (type->item)
        return ag_type_fingerprint(type->item, hash);
    for (size_t i = 0; i < type->count; i++) {
        const ag_field *field = type->fields ? type->fields() + i : NULL;
        if (!field)
            hash = ag_stable_hash(ag_str_of(type->names[i]), hash);
        else if (!(field->flags & AG_DERIVED))
            hash = ag_type_fingerprint(field->type,
                                       ag_stable_hash(ag_field_name(field), hash + (field->flags & AG_DELTA)));
    }
    return hash;
}
