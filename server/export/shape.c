#include "server/export/shape.h"

#include "base/clock.h"
#include "server/export/leaves.h"

static const void *enum_name(const ag_type *type, const void *member, ag_arena *scratch)
{
    ag_str *name = ag_arena_take(scratch, sizeof *name);
    *name = ag_str_of(type->names[*(const unsigned *)member]);
    return name;
}

static const void *unless_zero(const ag_type *type, const void *member, ag_arena *scratch)
{
    (void)type, (void)scratch;
    return *(const int64_t *)member ? member : NULL;
}

static const void *parsed_time(const ag_type *type, const void *member, ag_arena *scratch)
{
    (void)type;
    int64_t *time = ag_arena_take(scratch, sizeof *time);
    return ag_date_parse(*(const ag_str *)member, time) ? time : NULL;
}

static const void *leaves(const ag_type *type, const void *member, ag_arena *scratch)
{
    ag_json json = {.compact = true};
    ag_value_print(type, member, &json);
    ag_leaf_map *map = ag_arena_take(scratch, sizeof *map);
    *map = ag_leaves_of(ag_buf_str(&json.out), scratch);
    ag_buf_free(&json.out);
    return map;
}

static const void *unquoted(const ag_type *type, const void *member, ag_arena *scratch)
{
    (void)type;
    const ag_str *json = member;
    return json->ptr ? ag_string_in(*json, scratch) : NULL;
}

/* The records around a column, innermost first. */
typedef struct lineage {
    const ag_type *type;
    const struct lineage *outer;
} lineage;

static bool recurs(const ag_type *type, const lineage *around)
{
    while (type->item)
        type = type->item;
    for (; around; around = around->outer)
        if (around->type == type)
            return true;
    return false;
}

static ag_shape shape_of(ag_str name, const ag_type *type, const lineage *around, ag_arena *arena);

static void add_fields(ag_shape *record, const ag_type *type, size_t offset, const lineage *around, ag_arena *arena)
{
    const ag_field *fields = type->fields();
    for (const ag_field *field = fields; field < fields + type->count; field++) {
        if (field->flags & AG_HIDDEN)
            continue;
        if (field->flags & AG_FLAT) {
            add_fields(record, field->type, offset + field->offset, around, arena);
            continue;
        }
        ag_shape child = shape_of(ag_field_name(field), field->type, around, arena);
        child.offset = offset + field->offset;
        if ((field->flags & AG_OPTIONAL) && child.absence == AG_NEVER_ABSENT) {
            if (ag_kind_is_integer(field->type->kind))
                child.absence = AG_ABSENT_IF_NONE;
            else if (ag_kind_points(field->type->kind))
                child.absence = AG_ABSENT_IF_NULL;
        }
        AG_APPEND(arena, record->children, child);
    }
}

static void make_container(ag_shape *shape, const ag_type *type, const lineage *around, ag_arena *arena)
{
    shape->item_size = ag_item_size(type);
    if (type->kind == AG_KIND_LIST) {
        shape->kind = AG_SHAPE_LIST;
        AG_APPEND(arena, shape->children, shape_of(AG_STR("item"), type->item, around, arena));
        return;
    }
    ag_shape entry = {AG_SHAPE_STRUCT, .name = AG_STR("entries")};
    AG_APPEND(arena, entry.children, shape_of(AG_STR("key"), &ag_str_type, around, arena));
    AG_APPEND(arena, entry.children, shape_of(AG_STR("value"), type->item, around, arena));
    entry.children.items[1].offset = sizeof(ag_str);
    shape->kind = AG_SHAPE_MAP;
    AG_APPEND(arena, shape->children, entry);
}

static ag_shape shape_of(ag_str name, const ag_type *type, const lineage *around, ag_arena *arena)
{
    if (type->kind == AG_KIND_REF) {
        ag_shape target = shape_of(name, type->item, around, arena);
        target.absence = AG_BEHIND_POINTER;
        return target;
    }
    if (type == &ag_epoch_type)
        return (ag_shape){AG_SHAPE_TIME, .convert = unless_zero, name, type};
    if (type == &ag_iso_time_type)
        return (ag_shape){AG_SHAPE_TIME, .convert = parsed_time, name, type};
    if (type == &ag_raw_text_type)
        return (ag_shape){AG_SHAPE_TEXT, .convert = unquoted, name, type};

    ag_shape shape = {.name = name, .type = type};
    /* Columns cannot contain themselves, so a record within its own kind counts as any JSON value. */
    switch (recurs(type, around) ? AG_KIND_JSON : type->kind) {
    case AG_KIND_I64:
        shape.kind = AG_SHAPE_INTEGER;
        break;
    case AG_KIND_DATE:
        shape.kind = AG_SHAPE_TIME;
        break;
    case AG_KIND_F64:
        shape.kind = AG_SHAPE_DOUBLE;
        break;
    case AG_KIND_BOOL:
        shape.kind = AG_SHAPE_BOOL;
        break;
    case AG_KIND_STR:
    case AG_KIND_TEXT:
        shape.kind = AG_SHAPE_TEXT;
        break;
    case AG_KIND_ENUM:
        shape.kind = AG_SHAPE_TEXT;
        shape.convert = enum_name;
        break;
    case AG_KIND_STRUCT:
        shape.kind = AG_SHAPE_STRUCT;
        add_fields(&shape, type, 0, &(lineage){type, around}, arena);
        break;
    case AG_KIND_LIST:
    case AG_KIND_MAP:
        make_container(&shape, type, around, arena);
        break;
    default:
        make_container(&shape, &ag_leaf_map_type, NULL, arena);
        shape.convert = leaves;
    }
    return shape;
}

ag_shape ag_shape_of(const ag_type *row, ag_arena *arena)
{
    ag_shape shape = shape_of(AG_STR("value"), row, NULL, arena), wrapper = {AG_SHAPE_STRUCT};
    if (row->kind == AG_KIND_STRUCT)
        return shape;
    AG_APPEND(arena, wrapper.children, shape);
    return wrapper;
}
