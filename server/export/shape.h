/* A type as a tree of columns: hidden fields are gone, flat ones are their parent's, and each value is one of a few
 * plain kinds, or absent. */
#pragma once

#include "schemas/schema.h"

typedef enum {
    AG_SHAPE_INTEGER, /* int64_t */
    AG_SHAPE_TIME,    /* int64_t milliseconds */
    AG_SHAPE_DOUBLE,
    AG_SHAPE_BOOL,
    AG_SHAPE_TEXT, /* ag_str, which may be ill-formed UTF-8 */
    AG_SHAPE_STRUCT,
    AG_SHAPE_LIST, /* ag_any_list; its one child is an item */
    AG_SHAPE_MAP,  /* the same, and that child is a struct of a key and a value */
} ag_shape_kind;

typedef enum { AG_NEVER_ABSENT, AG_ABSENT_IF_NONE, AG_ABSENT_IF_NULL, AG_BEHIND_POINTER } ag_absence;

typedef struct ag_shape ag_shape;

typedef struct {
    ag_shape *items;
    size_t count;
} ag_shape_list;

struct ag_shape {
    ag_shape_kind kind;
    ag_absence absence;
    size_t offset; /* in its parent's struct or item */

    /* Turns a member into its kind's C type, or into NULL if it means no value. NULL if it is that already. */
    const void *(*convert)(const ag_type *type, const void *member, ag_arena *scratch);

    ag_str name;
    const ag_type *type; /* of the member */
    size_t item_size;    /* of a list or map */
    ag_shape_list children;
};

/* Always a struct: a row that is no record is its one column, "value". */
ag_shape ag_shape_of(const ag_type *row, ag_arena *arena);

/* NULL if it is absent, or if its parent is. */
static inline const void *ag_shape_member(const ag_shape *shape, const void *parent)
{
    if (!parent)
        return NULL;
    const void *member = (const char *)parent + shape->offset;
    switch (shape->absence) {
    case AG_ABSENT_IF_NONE:
        return *(const int64_t *)member == AG_NONE ? NULL : member;
    case AG_ABSENT_IF_NULL: /* texts, lists and maps all begin with their pointer */
        return *(void *const *)member ? member : NULL;
    case AG_BEHIND_POINTER:
        return *(void *const *)member;
    default:
        return member;
    }
}

/* The same, as its kind's C type. */
static inline const void *ag_shape_value(const ag_shape *shape, const void *parent, ag_arena *scratch)
{
    const void *member = ag_shape_member(shape, parent);
    return member && shape->convert ? shape->convert(shape->type, member, scratch) : member;
}
