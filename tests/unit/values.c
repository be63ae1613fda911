#include "tests/unit/values.h"

#include "replay/event/accumulables.h"

static bool same_items(const ag_type *type, const ag_any_list *a, const ag_any_list *b)
{
    size_t size = ag_item_size(type), key_size = type->kind == AG_KIND_MAP ? sizeof(ag_str) : 0;
    if (a->count != b->count)
        return false;
    for (size_t at = 0; at < a->count * size; at += size)
        if ((key_size && !same_value(&ag_str_type, a->items + at, b->items + at)) ||
            !same_value(type->item, a->items + at + key_size, b->items + at + key_size))
            return false;
    return true;
}

static bool same_accumulables(const ag_accumulables *a, const ag_accumulables *b)
{
    size_t count = a->updates.count;
    return same_value(&ag_accumulator_list_type, &a->shown, &b->shown) && count == b->updates.count &&
           (!count || !memcmp(a->updates.items, b->updates.items, count * sizeof *a->updates.items));
}

bool same_value(const ag_type *type, const void *a, const void *b)
{
    switch (type->kind) {
    case AG_KIND_STR:
    case AG_KIND_TEXT:
    case AG_KIND_JSON: {
        const ag_str *left = a, *right = b;
        return !left->ptr == !right->ptr && ag_str_eq(*left, *right);
    }
    case AG_KIND_STRUCT:
        for (const ag_field *field = type->fields(); field < type->fields() + type->count; field++)
            if (!same_value(field->type, (const char *)a + field->offset, (const char *)b + field->offset))
                return false;
        return true;
    case AG_KIND_REF: {
        const void *left = *(void *const *)a, *right = *(void *const *)b;
        return left && right ? same_value(type->item, left, right) : left == right;
    }
    case AG_KIND_LIST:
    case AG_KIND_MAP:
        return same_items(type, a, b);
    case AG_KIND_CUSTOM:
        return same_accumulables(a, b);
    default:
        return !memcmp(a, b, type->size);
    }
}
