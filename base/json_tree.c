#include "base/json_tree.h"

json_object *ag_json_parse(ag_str text)
{
    if (!text.len || text.len > INT32_MAX)
        return NULL;
    json_tokener *tokener = json_tokener_new();
    AG_ASSERT(tokener);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *value = json_tokener_parse_ex(tokener, text.ptr, (int)text.len);
    json_tokener_free(tokener);
    return value;
}

json_object *ag_json_parse_object(ag_str text)
{
    json_object *value = ag_json_parse(text);
    if (json_object_is_type(value, json_type_object))
        return value;
    json_object_put(value);
    return NULL;
}

ag_str ag_json_serialize(json_object *value)
{
    return ag_str_of(json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

ag_str ag_json_text_of(json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return AG_NO_STR;
    return (ag_str){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
}

ag_str ag_json_member_text(const json_object *object, const char *name)
{
    return ag_json_text_of(json_object_object_get(object, name));
}
