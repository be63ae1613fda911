/* The body of a request, as parameters. */
#pragma once

#include "base/error.h"
#include "schemas/schema.h"

/* Appends the members of a JSON object whose values are scalars or arrays of them, in the arena. An array repeats its
 * key, and null is left out. */
bool ag_json_body_parse(ag_str body, ag_arena *arena, ag_str_map *params, ag_error *err);

/* The same for an object that has been parsed already. */
struct json_object;
bool ag_json_params_add(struct json_object *object, ag_arena *arena, ag_str_map *params, ag_error *err);
