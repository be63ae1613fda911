/* JSON whose form only a log knows, such as an observed metric, in a form that has a schema: a map from the path of
 * each scalar to its value. {"n": 3, "ids": [7]} has the paths "n" and "ids/0". */
#pragma once

#include "schemas/schema.h"

AG_DECLARE_CONTAINERS(flag);

/* An integer is also a number. A null, an empty array and an empty object have none of the four. */
#define AG_LEAF_FIELDS(X)              \
    X(integer, "integer", i64_ref, 0)  \
    X(number, "number", f64_ref, 0)    \
    X(boolean, "boolean", flag_ref, 0) \
    X(text, "text", str, AG_OPTIONAL)
AG_DECLARE(leaf, AG_LEAF_FIELDS);

/* A value that is too large or too deep to take apart is one leaf, whose text is its JSON. */
ag_leaf_map ag_leaves_of(ag_str json, ag_arena *arena);

/* NULL unless the JSON is a string. */
const ag_str *ag_string_in(ag_str json, ag_arena *arena);
