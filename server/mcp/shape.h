/* What a tool's `data` can have, and the part of it that is to be shown. */
#pragma once

#include "server/mcp/tools.h"

typedef struct ag_shape_node ag_shape_node;

typedef struct {
    ag_shape_node *items;
    size_t count;
} ag_selection;

/* A field that is shown. Without `fields` of its own, all of it is. */
struct ag_shape_node {
    ag_str name;
    bool is_precious; /* It is shortened last. */
    ag_selection fields;
};

typedef struct {
    const ag_api *api;
    const ag_tool *tool;
    ag_selection selection;
    ag_str_list gaps; /* These say what the routes themselves have left out. */
} ag_data_shape;

ag_data_shape ag_default_shape(const ag_api *api, const ag_tool *tool, ag_arena *arena);

/* Adds a path with dots to a selection. False if the tool has no such field. */
bool ag_shape_select(ag_data_shape *shape, ag_str path, ag_arena *arena);

const ag_shape_node *ag_selected(ag_selection selection, ag_str name); /* NULL if it is not */

/* The type of a member of `data`, or of a struct within it. NULL for one that a tool has added, or that is unknown. */
const ag_type *ag_data_member_type(const ag_data_shape *shape, ag_str name);
const ag_type *ag_member_type(const ag_type *type, ag_str name);

/* Prints the tool as tools/list has it, with its JSON schemas. */
void ag_tool_describe(const ag_api *api, const ag_tool *tool, ag_arena *arena, ag_json *json);
