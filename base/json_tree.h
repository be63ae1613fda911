/* Small JSON documents, such as tokens and the answers of services, as trees of json-c. */
#pragma once

#include <json-c/json.h>

#include "base/str.h"

/* NULL unless the text is one JSON object. The caller puts it. */
json_object *ag_json_parse_object(ag_str text);

/* Absent unless it is a string. It lasts as long as the value. */
ag_str ag_json_text_of(json_object *value);
ag_str ag_json_member_text(const json_object *object, const char *name);
