#include "server/core/body.h"

#include "base/json_tree.h"

static bool add_scalar(const char *key, json_object *value, ag_arena *arena, ag_str_map *params, ag_error *err)
{
    if (json_object_is_type(value, json_type_object) || json_object_is_type(value, json_type_array))
        return ag_fail(err, AG_BAD_REQUEST,
                       "Bad value for parameter \"%s\".  Expected a text, a number, a boolean or a list of them", key);
    if (!value)
        return true;
    ag_str text = ag_str_or(ag_json_text_of(value), ag_str_of(json_object_get_string(value)));
    AG_APPEND(arena, *params, (ag_str_entry){ag_arena_str(arena, ag_str_of(key)), ag_arena_str(arena, text)});
    return true;
}

bool ag_json_params_add(json_object *object, ag_arena *arena, ag_str_map *params, ag_error *err)
{
    json_object_object_foreach(object, key, value)
    {
        bool is_list = json_object_is_type(value, json_type_array);
        for (size_t i = 0; i < (is_list ? json_object_array_length(value) : 1); i++)
            if (!add_scalar(key, is_list ? json_object_array_get_idx(value, i) : value, arena, params, err))
                return false;
    }
    return true;
}

bool ag_json_body_parse(ag_str body, ag_arena *arena, ag_str_map *params, ag_error *err)
{
    json_object *object = ag_json_parse_object(body);
    bool is_parsed = object ? ag_json_params_add(object, arena, params, err)
                            : ag_fail(err, AG_BAD_REQUEST, "The body must be one JSON object of parameters.");
    json_object_put(object);
    return is_parsed;
}
