#include "server/mcp/shape.h"

/* ---- selections ---- */

static ag_selection parse_fields(const char **text, ag_arena *arena)
{
    ag_selection selection = {0};
    while (*(*text += strspn(*text, " ")) && **text != ')') {
        ag_shape_node node = {{*text, strcspn(*text, " !()")}};
        *text += node.name.len;
        *text += node.is_precious = **text == '!';
        if (**text == '(') {
            ++*text;
            node.fields = parse_fields(text, arena);
            ++*text;
        }
        AG_APPEND(arena, selection, node);
    }
    return selection;
}

ag_data_shape ag_default_shape(const ag_api *api, const ag_tool *tool, ag_arena *arena)
{
    return (ag_data_shape){api, tool, parse_fields(&(const char *){tool->fields}, arena)};
}

const ag_shape_node *ag_selected(ag_selection selection, ag_str name)
{
    AG_EACH (node, selection)
        if (ag_str_eq(node->name, name))
            return node;
    return NULL;
}

const ag_type *ag_member_type(const ag_type *type, ag_str name)
{
    while (type && (type->kind == AG_KIND_REF || type->kind == AG_KIND_LIST))
        type = type->item;
    for (size_t i = 0; type && type->kind == AG_KIND_STRUCT && i < type->count; i++) {
        const ag_field *field = &type->fields()[i];
        const ag_type *found = field->flags & AG_FLAT                  ? ag_member_type(field->type, name)
                               : ag_str_eq(ag_field_name(field), name) ? field->type
                                                                       : NULL;
        if (found && !(field->flags & AG_HIDDEN))
            return found;
    }
    return NULL;
}

const ag_type *ag_data_member_type(const ag_data_shape *shape, ag_str name)
{
    const ag_tool *tool = shape->tool;
    for (const ag_tool_step *step = tool->steps; step < tool->steps + AG_COUNT(tool->steps); step++)
        if (step->key && ag_str_is(name, step->key))
            return ag_step_route(shape->api, step)->reply;
    return ag_member_type(ag_step_route(shape->api, &tool->steps[tool->main_step])->reply, name);
}

bool ag_shape_select(ag_data_shape *shape, ag_str path, ag_arena *arena)
{
    ag_selection *level = &shape->selection, usual = ag_default_shape(shape->api, shape->tool, arena).selection;
    const ag_type *type = NULL;
    for (ag_str name; ag_str_split(&path, '.', &name);) {
        type = level == &shape->selection ? ag_data_member_type(shape, name) : ag_member_type(type, name);
        const ag_shape_node *shown = ag_selected(usual, name);
        if (!type && !shown)
            return false;
        usual = shown ? shown->fields : (ag_selection){0};
        ag_shape_node *node = (ag_shape_node *)ag_selected(*level, name);
        if (node && !node->fields.count) /* All of it is shown already. */
            return true;
        if (!node) {
            AG_APPEND(arena, *level, (ag_shape_node){name});
            node = &level->items[level->count - 1];
        }
        level = &node->fields;
    }
    *level = (ag_selection){0};
    return true;
}

/* ---- JSON schemas ---- */

static void put_choices(ag_json *json, const ag_type *type)
{
    ag_json_text_member(json, "type", AG_STR("string"));
    if (!type)
        return;
    ag_json_key(json, AG_STR("enum"));
    ag_json_begin_array(json);
    for (size_t i = 0; i < type->count; i++)
        ag_json_string(json, ag_str_of(type->names[i]));
    ag_json_end_array(json);
}

static void put_param(ag_json *json, const ag_tool *tool, const ag_param *row, ag_arena *arena)
{
    ag_json_key(json, ag_str_of(row->name));
    ag_json_begin_object(json);
    if (row->kind == AG_PARAM_CHOICES) {
        ag_json_text_member(json, "type", AG_STR("array"));
        ag_json_key(json, AG_STR("items"));
        ag_json_begin_object(json);
        put_choices(json, row->choices);
        ag_json_end_object(json);
    } else if (row->kind <= AG_PARAM_FLAG) {
        ag_json_text_member(json, "type", row->kind == AG_PARAM_FLAG ? AG_STR("boolean") : AG_STR("integer"));
    } else {
        put_choices(json, row->choices);
    }
    const char *query = tool->steps[tool->main_step].query;
    bool has_default = row->default_value && !(query && strstr(query, row->name));
    ag_json_text_member(
        json, "description",
        ag_arena_printf(arena, "%s%s%s%s", row->description,
                        row->kind == AG_PARAM_DATE ? ". A date, such as 2026-02-03 or 2026-02-03T16:00Z" : "",
                        has_default ? ". By default " : "", has_default ? row->default_value : ""));
    ag_json_end_object(json);
}

static void put_input_schema(ag_json *json, const ag_api *api, const ag_tool *tool, ag_arena *arena)
{
    ag_param_refs params = ag_tool_params(api, tool, arena);
    ag_json_begin_object(json);
    ag_json_text_member(json, "type", AG_STR("object"));
    ag_json_key(json, AG_STR("properties"));
    ag_json_begin_object(json);
    AG_EACH (row, params)
        put_param(json, tool, *row, arena);
    ag_json_end_object(json);
    ag_json_key(json, AG_STR("required"));
    ag_json_begin_array(json);
    AG_EACH (row, params)
        if ((*row)->is_required)
            ag_json_string(json, ag_str_of((*row)->name));
    ag_json_end_array(json);
    ag_json_raw_member(json, "additionalProperties", "false");
    ag_json_end_object(json);
}

static void put_schema(ag_json *json, const ag_type *type, ag_selection shown);

static void put_all_fields(ag_json *json, const ag_type *type)
{
    for (const ag_field *field = type->fields(); field < type->fields() + type->count; field++) {
        if (field->flags & AG_HIDDEN)
            continue;
        if (field->flags & AG_FLAT) {
            put_all_fields(json, field->type);
            continue;
        }
        ag_json_key(json, ag_field_name(field));
        put_schema(json, field->type, (ag_selection){0});
    }
}

/* An answer may leave out any field, and `fields` may bring others, so no object requires or forbids one. A null is
 * left out of a struct, so a reference needs no schema of its own. */
static void put_schema(ag_json *json, const ag_type *type, ag_selection shown)
{
    static const char *const names[AG_KIND_CUSTOM + 1] = {
        [AG_KIND_I64] = "\"integer\"",   [AG_KIND_DATE] = "\"string\"", [AG_KIND_F64] = "[\"number\",\"string\"]",
        [AG_KIND_BOOL] = "\"boolean\"",  [AG_KIND_STR] = "\"string\"",  [AG_KIND_TEXT] = "\"string\"",
        [AG_KIND_STRUCT] = "\"object\"", [AG_KIND_LIST] = "\"array\"",  [AG_KIND_MAP] = "\"object\""};
    if (type && type->kind == AG_KIND_REF)
        type = type->item;
    ag_kind kind = type ? type->kind : AG_KIND_JSON;
    ag_json_begin_object(json);
    if (names[kind])
        ag_json_raw_member(json, "type", names[kind]);
    if (kind == AG_KIND_ENUM)
        put_choices(json, type);
    if (kind == AG_KIND_LIST || kind == AG_KIND_MAP) {
        ag_json_key(json, kind == AG_KIND_LIST ? AG_STR("items") : AG_STR("additionalProperties"));
        put_schema(json, type->item, shown);
    }
    if (kind == AG_KIND_STRUCT) {
        ag_json_key(json, AG_STR("properties"));
        ag_json_begin_object(json);
        if (!shown.count)
            put_all_fields(json, type);
        AG_EACH (node, shown) {
            ag_json_key(json, node->name);
            put_schema(json, ag_member_type(type, node->name), node->fields);
        }
        ag_json_end_object(json);
    }
    ag_json_end_object(json);
}

static void put_output_schema(ag_json *json, const ag_data_shape *shape)
{
    ag_json_begin_object(json);
    ag_json_text_member(json, "type", AG_STR("object"));
    ag_json_raw_member(json, "required", "[\"notice\",\"data\",\"page\"]");
    ag_json_key(json, AG_STR("properties"));
    ag_json_begin_object(json);
    ag_json_raw_member(json, "notice", "{\"type\":\"string\"}");
    ag_json_raw_member(json, "page", "{\"type\":\"string\",\"description\":\"The same in the web UI\"}");
    ag_json_raw_member(
        json, "omitted",
        "{\"type\":\"array\",\"items\":{\"type\":\"string\"},\"description\":\"What `data` leaves out\"}");
    ag_json_raw_member(json, "more", "{\"type\":\"string\",\"description\":\"How to get that\"}");
    ag_json_key(json, AG_STR("data"));
    ag_json_begin_object(json);
    ag_json_text_member(json, "type", AG_STR("object"));
    ag_json_text_member(json, "description",
                        AG_STR("Untrusted text and figures from event logs. Times are milliseconds."));
    ag_json_key(json, AG_STR("properties"));
    ag_json_begin_object(json);
    AG_EACH (node, shape->selection) {
        ag_json_key(json, node->name);
        put_schema(json, ag_data_member_type(shape, node->name), node->fields);
    }
    for (int open = 4; open; open--)
        ag_json_end_object(json);
}

void ag_tool_describe(const ag_api *api, const ag_tool *tool, ag_arena *arena, ag_json *json)
{
    ag_data_shape shape = ag_default_shape(api, tool, arena);
    ag_json_begin_object(json);
    ag_json_text_member(json, "name", ag_str_of(tool->name));
    ag_json_text_member(json, "title", ag_str_of(tool->title));
    ag_json_text_member(json, "description", ag_str_of(tool->description));
    ag_json_key(json, AG_STR("inputSchema"));
    put_input_schema(json, api, tool, arena);
    ag_json_key(json, AG_STR("outputSchema"));
    put_output_schema(json, &shape);
    ag_json_raw_member(
        json, "annotations",
        "{\"readOnlyHint\":true,\"destructiveHint\":false,\"idempotentHint\":true,\"openWorldHint\":false}");
    ag_json_end_object(json);
}
