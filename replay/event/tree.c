#include "replay/event/tree.h"

#include <json-c/json.h>
#include <math.h>

typedef struct {
    ag_arena *arena;
    ag_str error;
} tree_reader;

static ag_str text_of(json_object *node)
{
    if (json_object_is_type(node, json_type_string))
        return (ag_str){json_object_get_string(node), (size_t)json_object_get_string_len(node)};
    bool is_container = json_object_is_type(node, json_type_object) || json_object_is_type(node, json_type_array);
    return is_container ? AG_STR("") : ag_str_of(json_object_get_string(node));
}

/* json-c would print NaN bare, which is not JSON. */
static void print_tree(json_object *node, ag_json *json)
{
    switch (json_object_get_type(node)) {
    case json_type_object:
        ag_json_begin_object(json);
        for (struct lh_entry *entry = lh_table_head(json_object_get_object(node)); entry;
             entry = lh_entry_next(entry)) {
            ag_json_key(json, ag_str_of(lh_entry_k(entry)));
            print_tree(lh_entry_v(entry), json);
        }
        ag_json_end_object(json);
        break;
    case json_type_array:
        ag_json_begin_array(json);
        for (size_t i = 0; i < json_object_array_length(node); i++)
            print_tree(json_object_array_get_idx(node, i), json);
        ag_json_end_array(json);
        break;
    case json_type_string:
        ag_json_string(json, text_of(node));
        break;
    case json_type_double:
        ag_json_double(json, json_object_get_double(node));
        break;
    default:
        ag_json_raw(json, ag_str_of(json_object_to_json_string(node)));
    }
}

static bool read_value(tree_reader *r, json_object *node, const ag_type *type, void *value, ag_str key);

static bool read_struct(tree_reader *r, json_object *node, const ag_type *type, char *record)
{
    const ag_field *fields = type->fields();
    uint64_t present = 0;
    for (size_t i = 0; i < type->count; i++) {
        char key[AG_JSON_KEY_SIZE] = {0};
        json_object *member = json_object_object_get(node, memcpy(key, fields[i].quoted + 1, fields[i].name_length));
        if (member && !read_value(r, member, fields[i].type, record + fields[i].offset, ag_field_name(&fields[i])))
            return false;
        present |= (uint64_t)(member != NULL) << i;
    }
    const ag_field *missing = ag_fill_absent(type, record, present);
    if (missing)
        r->error = ag_arena_printf(r->arena, "\"%.*s\" is missing", AG_FMT(ag_field_name(missing)));
    return !missing;
}

static bool read_list(tree_reader *r, json_object *node, const ag_type *type, ag_any_list *list, ag_str key)
{
    list->count = json_object_array_length(node);
    list->items = list->count ? ag_arena_alloc(r->arena, list->count * type->item->size) : NULL;
    for (size_t i = 0; i < list->count; i++)
        if (!read_value(r, json_object_array_get_idx(node, i), type->item, list->items + i * type->item->size, key))
            return false;
    return true;
}

static bool read_map(tree_reader *r, json_object *node, const ag_type *type, ag_any_list *map)
{
    size_t size = ag_item_size(type);
    map->items = ag_arena_alloc(r->arena, (size_t)json_object_object_length(node) * size);
    for (struct lh_entry *entry = lh_table_head(json_object_get_object(node)); entry; entry = lh_entry_next(entry)) {
        if (!lh_entry_v(entry))
            continue;
        ag_str *key = (ag_str *)(map->items + size * map->count++);
        *key = ag_arena_str(r->arena, ag_str_of(lh_entry_k(entry)));
        if (!read_value(r, lh_entry_v(entry), type->item, key + 1, *key))
            return false;
    }
    return true;
}

static bool read_accumulables(tree_reader *r, json_object *node, ag_accumulables *all, ag_str key)
{
    ag_accumulable_list list;
    if (!read_list(r, node, &ag_accumulable_list_type, (ag_any_list *)&list, key))
        return false;
    AG_EACH (one, list)
        ag_accumulables_add(all, one, r->arena);
    return true;
}

/* Jackson writes the doubles that JSON lacks as strings. */
static bool is_named_double(json_object *node)
{
    ag_str text = json_object_is_type(node, json_type_string) ? text_of(node) : AG_NO_STR;
    return ag_str_is(text, "NaN") || ag_str_is(text, "Infinity") || ag_str_is(text, "-Infinity");
}

/* NULL if the node fits the kind, or else what would. */
static const char *type_mismatch(json_object *node, ag_kind kind)
{
    json_type found = json_object_get_type(node);
    bool is_number = found == json_type_int || found == json_type_double;
    switch (kind) {
    case AG_KIND_I64: /* Another tool may have rewritten 1000000 as 1e6. */
        return is_number && isfinite(json_object_get_double(node)) ? NULL : "a number";
    case AG_KIND_F64:
        return is_number || is_named_double(node) ? NULL : "a number";
    case AG_KIND_BOOL:
        return found == json_type_boolean ? NULL : "true or false";
    case AG_KIND_STR:
        return found == json_type_string ? NULL : "a string";
    case AG_KIND_TEXT:
        return node ? NULL : "a value";
    case AG_KIND_JSON:
        return NULL;
    case AG_KIND_LIST:
    case AG_KIND_CUSTOM:
        return found == json_type_array ? NULL : "an array";
    default:
        return found == json_type_object ? NULL : "an object";
    }
}

static bool read_value(tree_reader *r, json_object *node, const ag_type *type, void *value, ag_str key)
{
    const char *expected = type_mismatch(node, type->kind == AG_KIND_REF ? type->item->kind : type->kind);
    if (expected) {
        r->error = ag_arena_printf(r->arena, "\"%.*s\" has %s where %s is due", AG_FMT(ag_str_head(key, 200)),
                                   json_type_to_name(json_object_get_type(node)), expected);
        return false;
    }
    switch (type->kind) {
    case AG_KIND_I64: {
        double number = json_object_get_double(node);
        *(int64_t *)value =
            number >= 0x1p63 && json_object_is_type(node, json_type_double) ? INT64_MAX : json_object_get_int64(node);
        return true;
    }
    case AG_KIND_F64:
        *(double *)value =
            is_named_double(node) ? strtod(json_object_get_string(node), NULL) : json_object_get_double(node);
        return true;
    case AG_KIND_BOOL:
        *(bool *)value = json_object_get_boolean(node);
        return true;
    case AG_KIND_JSON: {
        ag_json json = {.compact = true};
        print_tree(node, &json);
        *(ag_str *)value = ag_arena_str(r->arena, ag_buf_str(&json.out));
        ag_buf_free(&json.out);
        return true;
    }
    case AG_KIND_STRUCT:
        return read_struct(r, node, type, value);
    case AG_KIND_REF:
        *(void **)value = ag_arena_alloc(r->arena, type->item->size);
        return read_value(r, node, type->item, *(void **)value, key);
    case AG_KIND_LIST:
        return read_list(r, node, type, value, key);
    case AG_KIND_MAP:
        return read_map(r, node, type, value);
    case AG_KIND_CUSTOM:
        return read_accumulables(r, node, value, key);
    default:
        *(ag_str *)value = ag_arena_str(r->arena, text_of(node));
        return true;
    }
}

static void read_event(json_object *root, ag_event_filter *filter, ag_arena *arena, ag_event *event)
{
    json_object *name = json_object_object_get(root, "Event");
    if (!json_object_is_type(name, json_type_string)) {
        *event = (ag_event){AG_EVENT_BAD, .note = AG_STR("not an event: there is no \"Event\" name")};
        return;
    }
    event->kind = ag_event_kind_of(text_of(name));
    const ag_type *type = filter(event->kind);
    if (!type) {
        bool is_unknown = event->kind == AG_EVENT_UNKNOWN;
        *event = (ag_event){is_unknown ? AG_EVENT_UNKNOWN : AG_EVENT_UNUSED,
                            .note = ag_arena_str(arena, is_unknown ? text_of(name) : AG_NO_STR)};
        return;
    }
    tree_reader r = {arena};
    void *body = ag_arena_alloc(arena, type->size);
    event->body = body;
    if (!read_struct(&r, root, type, body))
        *event = (ag_event){AG_EVENT_BAD,
                            .note = ag_arena_printf(arena, "%s: %s", json_object_get_string(name), r.error.ptr)};
}

static ag_str syntax_error(json_tokener *tokener, size_t length, int max_depth, ag_arena *arena)
{
    enum json_tokener_error error = json_tokener_get_error(tokener);
    size_t place = json_tokener_get_parse_end(tokener);
    if (error == json_tokener_error_depth)
        return ag_arena_printf(arena, "nested more than %d deep, which is the limit", max_depth);
    if (error == json_tokener_continue || place >= length)
        return AG_STR("not JSON: the line is cut short");
    return ag_arena_printf(arena, "not JSON: %s at byte %zu", json_tokener_error_desc(error), place + 1);
}

static bool has_too_many_values(ag_str text)
{
    size_t count = 0;
    bool is_in_string = false;
    for (size_t i = 0; i < text.len && text.len > AG_MAX_TREE_VALUES && count <= AG_MAX_TREE_VALUES; i++) {
        char c = text.ptr[i];
        i += c == '\\';
        is_in_string ^= c == '"';
        count += !is_in_string && c == ',';
    }
    return count > AG_MAX_TREE_VALUES;
}

void ag_tree_parse(ag_tree_parser *parser, ag_str line, ag_event_filter *filter, ag_arena *arena, ag_event *event)
{
    if (ag_str_starts(line, "\xEF\xBB\xBF")) /* a byte order mark; files joined by cat have one on later lines too */
        line = ag_str_from(line, 3);
    ag_str content = ag_str_trim(line);
    *event = (ag_event){AG_EVENT_BLANK};
    if (!content.len && !(line.len && memchr(line.ptr, '\0', line.len)))
        return;
    if (!ag_str_starts(content, "{")) {
        *event = (ag_event){AG_EVENT_BAD, .note = AG_STR("not an event: the line is no JSON object")};
        return;
    }
    if (has_too_many_values(content)) {
        *event = (ag_event){
            AG_EVENT_BAD,
            .note = ag_arena_printf(
                arena,
                "too many values: the limit is %d MiB of list items, or %d values where the line is not strict JSON",
                AG_MAX_LIST_MIB, AG_MAX_TREE_VALUES)};
        return;
    }
    if (!parser->tokener) {
        parser->tokener = json_tokener_new_ex(AG_MAX_DEPTH);
        AG_ASSERT(parser->tokener);
        json_tokener_set_flags(parser->tokener, JSON_TOKENER_STRICT | JSON_TOKENER_ALLOW_TRAILING_CHARS);
    }
    ag_buf *text = &parser->text;
    text->len = 0;
    if (!ag_buf_add_utf8(text, content))
        event->note = AG_STR("invalid UTF-8, read as U+FFFD");
    json_tokener_reset(parser->tokener);
    json_object *root = json_tokener_parse_ex(parser->tokener, text->data, (int)AG_MIN(text->len, (size_t)INT32_MAX));
    if (!root) {
        *event = (ag_event){AG_EVENT_BAD, .note = syntax_error(parser->tokener, text->len, AG_MAX_DEPTH, arena)};
        return;
    }
    if (json_tokener_get_parse_end(parser->tokener) < text->len)
        event->note = AG_STR("text after the event was passed over");
    read_event(root, filter, arena, event);
    json_object_put(root);
}

void ag_tree_parser_free(ag_tree_parser *parser)
{
    if (parser->tokener)
        json_tokener_free(parser->tokener);
    ag_buf_free(&parser->text);
    parser->tokener = NULL;
}

ag_str ag_tree_read(ag_str text, const ag_type *type, void *value, ag_arena *arena)
{
    enum { MAX_DEPTH = 256 }; /* This may run on a small stack. */
    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    AG_ASSERT(tokener);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *root = json_tokener_parse_ex(tokener, text.ptr, (int)AG_MIN(text.len, (size_t)INT32_MAX));
    tree_reader r = {arena};
    memset(value, 0, type->size);
    if (root)
        read_value(&r, root, type, value, ag_str_of(type->name));
    else
        r.error = syntax_error(tokener, text.len, MAX_DEPTH, arena);
    json_object_put(root);
    json_tokener_free(tokener);
    return r.error;
}
