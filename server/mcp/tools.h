/* The tools that an agent gets. Each asks one or more of the API's routes, as its caller could have done, so access,
 * masking and limits need no code here. Its schemas follow from those routes' parameters and reply types. */
#pragma once

#include "base/json_tree.h"
#include "server/core/route.h"

typedef struct {
    ag_str_map arguments;
    ag_arena *arena;
    ag_error *err;
} ag_tool_input;

ag_str ag_tool_argument(const ag_tool_input *input, const char *name); /* It is absent if it was not given. */

typedef struct {
    const char *route; /* This is the `path` of a row of the route table. */
    const char *query; /* Its parameters count unless an argument gives them. It may be NULL. */
    const char *key;   /* The answer goes under this key. Without one, its members become the tool's own. */
    const char *finds; /* The step is only there to find this argument, and is skipped if that was given. */
    size_t max_items;  /* The answer is a list that its query ends at this length, or else this is 0. */
    bool may_be_absent;
    /* May change the answer and add arguments. False fails the tool. */
    bool (*adapt)(json_object *answer, ag_tool_input *input);
} ag_tool_step;

typedef struct {
    const char *name, *title, *description;
    const ag_param *params; /* These are its own. It may be NULL. */
    const char *ids[2];     /* These arguments fill the placeholders of its routes. */
    ag_tool_step steps[4];
    size_t main_step;
    const char *passed; /* It takes these parameters of the main step too, or with "*" all of them. */
    /* What it shows by default, as in "id rootCause!(kind message) findings". What has a ! is shortened last. */
    const char *fields;
    const char *counted_list; /* The member `total` counts all that this list could have had. It may be NULL. */
    const char *paging;       /* This sentence tells of another way to get more. It may be NULL. */
    /* The page's path below the application's, or below the server's if it begins with a slash. In it, {name} stands
     * for an argument, and a parameter whose argument is absent is left out. */
    const char *page;
    bool needs_summaries;
} ag_tool;

extern const ag_tool ag_tools[]; /* It ends with a zeroed row. */
extern const ag_param *const ag_common_tool_params;

const ag_route *ag_step_route(const ag_api *api, const ag_tool_step *step);

typedef struct {
    const ag_param **items;
    size_t count;
} ag_param_refs;

/* The parameters that the tool passes on to its main step. */
ag_param_refs ag_passed_params(const ag_api *api, const ag_tool *tool, ag_arena *arena);

/* All that it takes. */
ag_param_refs ag_tool_params(const ag_api *api, const ag_tool *tool, ag_arena *arena);
