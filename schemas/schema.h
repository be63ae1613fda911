/* A record's fields are stated once, as rows of X(member, "jsonName", type, flags). AG_DECLARE turns the rows into a
 * struct and AG_DEFINE into a table; plain functions walk that table to store, copy, print and describe the record.
 *
 * For a type T there is the C type ag_T and the descriptor ag_T_type. A declared record also gets T_list, T_map (text
 * keys, in order) and T_ref (a pointer that is NULL when the record is absent). */
#pragma once

#include "base/arena.h"
#include "base/json_writer.h"

typedef enum {
    AG_KIND_I64,
    AG_KIND_DATE, /* milliseconds, printed as a date */
    AG_KIND_F64,
    AG_KIND_BOOL,
    AG_KIND_STR,
    AG_KIND_TEXT, /* a string, which a log may also give as a number or a boolean */
    AG_KIND_JSON, /* any JSON value, kept as its text */
    AG_KIND_ENUM,
    AG_KIND_STRUCT,
    AG_KIND_REF,
    AG_KIND_LIST,
    AG_KIND_MAP,
    AG_KIND_CUSTOM, /* in events only: the parsers know it by its descriptor */
} ag_kind;

/* An optional value of the first sort is absent if it is AG_NONE, and one of the second if its pointer, with which it
 * begins, is NULL. Any other is always there. */
static inline bool ag_kind_is_integer(ag_kind kind)
{
    return kind <= AG_KIND_DATE;
}

static inline bool ag_kind_points(ag_kind kind)
{
    return kind >= AG_KIND_STR && kind != AG_KIND_ENUM && kind != AG_KIND_STRUCT;
}

enum {
    AG_OPTIONAL = 1, /* left out of JSON when absent: AG_NONE, a NULL text or a NULL ref */
    AG_HIDDEN = 2,   /* stored, but never printed */
    AG_DERIVED = 4,  /* printed, but not stored: the resource fills it in, and it is absent until then */
    AG_REQUIRED = 8, /* An event without it is skipped. */
    AG_FLAT = 16,    /* a struct whose fields are printed as its parent's */

    /* Every text is masked, as redact/records.h does it, unless one of these says otherwise. */
    AG_IDENTIFIER = 32, /* an id, user or host, which stays even if it is the same as a weak password */
    AG_SETTING = 64,    /* a map of settings, whose values are masked whole where Spark's would be */
    AG_UNMASKED = 128,  /* a key or an encoded value, which whoever shows it must mask */

    /* An id, or a list of them, that is stored as the difference from the last such id in its record whose name has the
     * same first letter. Records that differ only by their ids then compress to almost nothing. */
    AG_DELTA = 256,
};

#define AG_NONE INT64_MIN

static inline int64_t ag_or(int64_t value, int64_t fallback)
{
    return value == AG_NONE ? fallback : value;
}

typedef struct ag_type ag_type;

typedef struct {
    char quoted[AG_JSON_KEY_SIZE]; /* "jsonName": */
    const ag_type *type;
    uint16_t name_length, offset, flags;
} ag_field;

struct ag_type {
    ag_kind kind;
    size_t size;
    const char *name; /* OpenAPI calls a struct or enum by this name. */
    const ag_field *(*fields)(void);
    size_t count;             /* It counts a struct's fields or an enum's names. */
    const ag_type *item;      /* A ref, list or map holds values of this type. */
    const char *const *names; /* Only an enum has names. */
};

static inline ag_str ag_field_name(const ag_field *field)
{
    return (ag_str){field->quoted + 1, field->name_length};
}

/* Any list, or any map, whose items are a key followed by a value. */
typedef struct {
    char *items;
    size_t count;
} ag_any_list;

static inline size_t ag_item_size(const ag_type *type)
{
    return type->kind == AG_KIND_MAP ? sizeof(ag_str) + ((type->item->size + 7) & ~(size_t)7) : type->item->size;
}

#define AG_DECLARE_LIST(T) \
    typedef struct {       \
        ag_##T *items;     \
        size_t count;      \
    } ag_##T##_list

#define AG_DECLARE_REF_AND_MAP(T) \
    typedef ag_##T *ag_##T##_ref; \
    typedef struct {              \
        ag_str key;               \
        ag_##T value;             \
    } ag_##T##_entry;             \
    typedef struct {              \
        ag_##T##_entry *items;    \
        size_t count;             \
    } ag_##T##_map;               \
    extern const ag_type ag_##T##_type, ag_##T##_ref_type, ag_##T##_list_type, ag_##T##_map_type

#define AG_DECLARE_CONTAINERS(T) \
    AG_DECLARE_LIST(T);          \
    AG_DECLARE_REF_AND_MAP(T)

#define AG_DEFINE_CONTAINERS(T)                                                                     \
    const ag_type ag_##T##_ref_type = {AG_KIND_REF, sizeof(void *), .item = &ag_##T##_type};        \
    const ag_type ag_##T##_list_type = {AG_KIND_LIST, sizeof(ag_any_list), .item = &ag_##T##_type}; \
    const ag_type ag_##T##_map_type = {AG_KIND_MAP, sizeof(ag_any_list), .item = &ag_##T##_type}

#define AG_AS_MEMBER(member, json, T, flags) ag_##T member;
#define AG_AS_ROW(member, json, T, flags) \
    {"\"" json "\":", &ag_##T##_type, sizeof(json) - 1, offsetof(ag_record, member), flags},
#define AG_AS_BYTE(member, json, T, flags) "."

#define AG_DECLARE(T, FIELDS)     \
    typedef struct ag_##T ag_##T; \
    AG_DECLARE_LIST(T);           \
    struct ag_##T {               \
        FIELDS(AG_AS_MEMBER)      \
    };                            \
    AG_DECLARE_REF_AND_MAP(T)

/* Another view of an existing struct, under other JSON names. AG_DEFINE gives it its table. */
#define AG_DECLARE_ALIAS(T, existing) \
    typedef ag_##existing ag_##T;     \
    AG_DECLARE_CONTAINERS(T)

#define AG_DEFINE(T, title, FIELDS)                                                                                    \
    static const ag_field *T##_fields(void)                                                                            \
    {                                                                                                                  \
        typedef ag_##T ag_record;                                                                                      \
        static const ag_field rows[] = {FIELDS(AG_AS_ROW)};                                                            \
        _Static_assert(AG_COUNT(rows) <= 128, "too many fields");                                                      \
        return rows;                                                                                                   \
    }                                                                                                                  \
    const ag_type ag_##T##_type = {AG_KIND_STRUCT, sizeof(ag_##T), title, T##_fields, sizeof(FIELDS(AG_AS_BYTE)) - 1}; \
    AG_DEFINE_CONTAINERS(T)

/* An enum's rows are X(CONSTANT, "name"). */
#define AG_AS_CONSTANT(constant, name) constant,
#define AG_AS_NAME(constant, name) name,
#define AG_DECLARE_ENUM(T, VALUES)                  \
    typedef enum { VALUES(AG_AS_CONSTANT) } ag_##T; \
    extern const ag_type ag_##T##_type
#define AG_DEFINE_ENUM(T, title, VALUES)                                                              \
    static const char *const T##_names[] = {VALUES(AG_AS_NAME)};                                      \
    const ag_type ag_##T##_type = {AG_KIND_ENUM, sizeof(ag_##T), title, .count = AG_COUNT(T##_names), \
                                   .names = T##_names}

typedef int64_t ag_i64, ag_date;
typedef double ag_f64, ag_number; /* A number is printed without a fraction if it has none. */
typedef bool ag_flag;
typedef ag_str ag_text, ag_raw;
extern const ag_type ag_date_type, ag_flag_type, ag_number_type;

/* These say more of an integer, a string and a JSON value. Only exports treat them differently. */
typedef int64_t ag_epoch;   /* a time that is printed as milliseconds; 0: it has not come */
typedef ag_str ag_iso_time; /* a time as a log words it */
typedef ag_str ag_raw_text; /* JSON that is a string or null */
extern const ag_type ag_epoch_type, ag_iso_time_type, ag_raw_text_type;

AG_DECLARE_CONTAINERS(i64);
AG_DECLARE_CONTAINERS(f64);
AG_DECLARE_CONTAINERS(str);
AG_DECLARE_CONTAINERS(text);
AG_DECLARE_CONTAINERS(raw);
AG_DECLARE_CONTAINERS(str_list);
AG_DECLARE_CONTAINERS(f64_list);
AG_DECLARE_CONTAINERS(i64_list);

/* Zeroes a struct and makes its optional fields absent. */
void ag_record_init(const ag_type *type, void *record);

/* Gives `value` its own copy, in the arena, of everything that it points to. */
void ag_value_own(const ag_type *type, void *value, ag_arena *arena);

void ag_value_encode(const ag_type *type, const void *value, ag_buf *out);

/* Texts point into `bytes`, and lists into the arena. False if the bytes are not exactly one such value. */
bool ag_value_decode(const ag_type *type, void *value, ag_str bytes, ag_arena *arena);

void ag_value_print(const ag_type *type, const void *value, ag_json *json);

/* Prints each of a C array. A tap gets them together, so they should be few. */
void ag_values_print(const ag_type *type, const void *values, size_t count, ag_json *json);

/* What a writer's `tap` points to. It is offered each value given to ag_value_print, and what it takes is not printed.
 * So a resource that prints each of its rows whole, or its whole reply, can be exported. */
typedef struct ag_tap ag_tap;
struct ag_tap {
    bool (*take)(ag_tap *tap, const ag_type *type, const void *values, size_t count);
};

/* A struct's fields without the braces, so that the caller can stream further keys. */
void ag_record_print_fields(const ag_type *type, const void *record, ag_json *json);

/* Changes whenever the stored form of the type does. */
uint64_t ag_type_fingerprint(const ag_type *type, uint64_t previous);

ag_str ag_map_value(ag_text_map map, const char *key); /* absent if there is none */
void ag_sort_distinct(ag_i64_list *ids);
