/* Small JSON documents, such as tokens and the answers of services, as trees of json-c. */
#pragma once

#include <json-c/json.h>

#include "base/str.h"

/* These return NULL unless the text is one JSON value, or one object. Free the result with json_object_put. */
json_object *ag_json_parse(ag_str text);
json_object *ag_json_parse_object(ag_str text);

/* The text is compact, and lasts as long as the value. */
ag_str ag_json_serialize(json_object *value);

/* The text is absent unless the value is a string, and lasts as long as the value. */
ag_str ag_json_text_of(json_object *value);
ag_str ag_json_member_text(const json_object *object, const char *name);
