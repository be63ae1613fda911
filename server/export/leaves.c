#include "server/export/leaves.h"

#include <json-c/json.h>

AG_DEFINE_CONTAINERS(flag);
AG_DEFINE(leaf, NULL, AG_LEAF_FIELDS);

/* Each leaf repeats its path, so together these bound how much a value can grow. */
enum { MAX_JSON = 1 << 20, MAX_PATH = 256, MAX_DEPTH = 2 * MAX_PATH };

typedef struct {
    ag_leaf_map leaves;
    ag_buf path; /* a JSON Pointer */
    ag_arena *arena;
} flattening;

/* JSON's null is a NULL value. */
static bool parse(ag_str json, json_object **value)
{
    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    AG_ASSERT(tokener);
    *value = json_tokener_parse_ex(tokener, json.ptr, (int)AG_MIN(json.len, (size_t)INT32_MAX));
    if (json_tokener_get_error(tokener) == json_tokener_continue) /* a number or literal has no end of its own */
        *value = json_tokener_parse_ex(tokener, "", 1);
    bool is_parsed = json_tokener_get_error(tokener) == json_tokener_success;
    json_tokener_free(tokener);
    return is_parsed;
}

static ag_str string_of(json_object *value, ag_arena *arena)
{
    return ag_arena_str(arena, (ag_str){json_object_get_string(value), (size_t)json_object_get_string_len(value)});
}

static ag_leaf leaf_of(json_object *value, ag_arena *arena)
{
    ag_leaf leaf = {0};
    json_type type = json_object_get_type(value);
    if (type == json_type_int && json_object_get_uint64(value) <= INT64_MAX) {
        leaf.integer = AG_ARENA_NEW(arena, ag_i64, 1);
        *leaf.integer = json_object_get_int64(value);
    }
    if (type == json_type_int || type == json_type_double) {
        leaf.number = AG_ARENA_NEW(arena, ag_f64, 1);
        *leaf.number = json_object_get_double(value);
    } else if (type == json_type_boolean) {
        leaf.boolean = AG_ARENA_NEW(arena, ag_flag, 1);
        *leaf.boolean = json_object_get_boolean(value);
    } else if (type == json_type_string) {
        leaf.text = string_of(value, arena);
    }
    return leaf;
}

static void add_step(ag_buf *path, const char *key)
{
    ag_buf_add_char(path, '/');
    for (; *key; key++)
        ag_buf_add_str(path, *key == '~' ? AG_STR("~0") : *key == '/' ? AG_STR("~1") : (ag_str){key, 1});
}

static void add_leaf(flattening *flat, ag_leaf leaf)
{
    ag_str path = ag_arena_str(flat->arena, ag_str_from(ag_buf_str(&flat->path), 1));
    AG_APPEND(flat->arena, flat->leaves, (ag_leaf_entry){path, leaf});
}

static void flatten(flattening *flat, json_object *value)
{
    bool is_object = json_object_is_type(value, json_type_object) && json_object_object_length(value);
    size_t items = json_object_is_type(value, json_type_array) ? json_object_array_length(value) : 0;
    size_t here = flat->path.len;
    if (!is_object && !items) {
        add_leaf(flat, leaf_of(value, flat->arena));
    } else if (here > MAX_PATH) {
        const char *json = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
        add_leaf(flat, (ag_leaf){.text = ag_arena_str(flat->arena, ag_str_of(json))});
    } else if (is_object) {
        json_object_object_foreach(value, key, member)
        {
            add_step(&flat->path, key);
            flatten(flat, member);
            flat->path.len = here;
        }
    } else {
        for (size_t i = 0; i < items; i++) {
            ag_buf_printf(&flat->path, "/%zu", i);
            flatten(flat, json_object_array_get_idx(value, i));
            flat->path.len = here;
        }
    }
}

ag_leaf_map ag_leaves_of(ag_str json, ag_arena *arena)
{
    flattening flat = {.arena = arena};
    json_object *value = NULL;
    if (json.len <= MAX_JSON && parse(json, &value))
        flatten(&flat, value);
    else
        add_leaf(&flat, (ag_leaf){.text = ag_arena_str(arena, json)});
    json_object_put(value);
    ag_buf_free(&flat.path);
    return flat.leaves;
}

const ag_str *ag_string_in(ag_str json, ag_arena *arena)
{
    json_object *value;
    ag_str *text = NULL;
    if (parse(json, &value) && json_object_is_type(value, json_type_string)) {
        text = AG_ARENA_NEW(arena, ag_str, 1);
        *text = string_of(value, arena);
    }
    json_object_put(value);
    return text;
}
