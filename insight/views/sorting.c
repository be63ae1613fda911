#include "insight/views/sorting.h"

enum { MAX_DEPTH = 8 };

/* These fields lead from a record to the one that is wanted. */
typedef struct {
    const ag_field *fields[MAX_DEPTH];
    size_t count;
} field_path;

static bool find_field(const ag_type *type, ag_str path, field_path *found)
{
    type = type->kind == AG_KIND_REF ? type->item : type;
    if (!path.ptr)
        return ag_kind_is_integer(type->kind) || type->kind == AG_KIND_BOOL || type->kind == AG_KIND_STR;
    ag_str rest = path, name;
    if (type->kind != AG_KIND_STRUCT || found->count == MAX_DEPTH || !ag_str_split(&rest, '.', &name))
        return false;
    for (const ag_field *field = type->fields(); field < type->fields() + type->count; field++) {
        bool is_flat = field->flags & AG_FLAT;
        found->fields[found->count++] = field;
        if (!(field->flags & AG_HIDDEN) && (is_flat || ag_str_eq(ag_field_name(field), name)) &&
            find_field(field->type, is_flat ? path : rest, found))
            return true;
        found->count--;
    }
    return false;
}

typedef struct {
    int64_t number;
    ag_str text;
    size_t place;
} sort_key;

static sort_key key_of(const field_path *path, const char *value)
{
    const ag_type *type = NULL;
    for (size_t i = 0; i < path->count && value; i++) {
        type = path->fields[i]->type;
        value += path->fields[i]->offset;
        if (type->kind == AG_KIND_REF)
            value = *(const char *const *)value;
    }
    if (!value || !type)
        return (sort_key){AG_NONE};
    if (type->kind == AG_KIND_STR)
        return (sort_key){0, *(const ag_str *)value};
    return (sort_key){type->kind == AG_KIND_BOOL ? *(const bool *)value : *(const int64_t *)value};
}

static int compare_keys(const void *left, const void *right, void *direction)
{
    const sort_key *a = left, *b = right;
    int order = a->number != b->number ? AG_COMPARE(a->number, b->number) : ag_str_compare_naturally(a->text, b->text);
    if (!order)
        return AG_COMPARE(a->place, b->place);
    return *(const ag_direction *)direction == AG_DESCENDING ? -order : order;
}

bool ag_sort_by_field(const ag_type *type, ag_any_list records, ag_str path, ag_direction direction)
{
    field_path fields = {0};
    if (!find_field(type, path, &fields))
        return false;
    if (!records.count)
        return true;
    size_t size = type->size;
    sort_key *keys = ag_alloc(records.count * sizeof *keys);
    char *before = memcpy(ag_alloc(records.count * size), records.items, records.count * size);
    for (size_t i = 0; i < records.count; i++) {
        keys[i] = key_of(&fields, before + i * size);
        keys[i].place = i;
    }
    qsort_r(keys, records.count, sizeof *keys, compare_keys, &direction);
    for (size_t i = 0; i < records.count; i++)
        memcpy(records.items + i * size, before + keys[i].place * size, size);
    free(before);
    free(keys);
    return true;
}
