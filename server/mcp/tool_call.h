/* One call of a tool. Its steps run one after another in the request that brought it, so they wait, share and are
 * cancelled as any request is. */
#pragma once

#include "server/core/lifecycle.h"
#include "server/mcp/shape.h"

typedef struct {
    ag_request *request;
    ag_str server_url;
    ag_data_shape shape;
    ag_tool_input input;
    size_t max_bytes, step;
    bool is_in_step;
    json_object *data;
    ag_str attempt_id; /* This is the attempt that the first step has found. */

    /* The outcome: an error for the agent to read, or else the structured result. */
    ag_error err;
    ag_str result;
} ag_tool_call;

/* `arguments` is a JSON object, or NULL. Bad ones become the call's error. The call stays in place. */
void ag_tool_call_begin(ag_tool_call *call, ag_request *request, const ag_tool *tool, json_object *arguments,
                        ag_str server_url);

/* As ag_request_run. Call it until it returns something other than AG_REQUEST_PARKED. */
ag_request_state ag_tool_call_run(ag_tool_call *call);
