/* The two notations that tokens and keys are written in: base64 and JSON. */
#pragma once

#include "base/arena.h"

struct json_object;

/* Into the arena. Absent unless the text is the one way to write its bytes in the URL alphabet, without padding. */
ag_str ag_base64url_decode(ag_str text, ag_arena *arena);

/* The same for either alphabet, with or without padding. */
ag_str ag_base64_decode_any(ag_str text, ag_arena *arena);

/* NULL unless the text is one JSON object. The caller puts it. */
struct json_object *ag_jose_parse(ag_str text);

/* Absent unless it is a string. It lasts as long as the value. */
ag_str ag_jose_text(struct json_object *value);
ag_str ag_jose_member(struct json_object *object, const char *name);
