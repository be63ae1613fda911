/* The Model Context Protocol, whatever carries its messages. It keeps no session, so one endpoint serves both the
 * revisions that begin with `initialize`, and 2026-07-28, whose every request names its revision. */
#pragma once

#include "base/json_tree.h"
#include "server/core/lifecycle.h"

#define AG_MCP_PATH "/mcp"
#define AG_MCP_VERSION_HEADER "MCP-Protocol-Version"
#define AG_MCP_METHOD_HEADER "Mcp-Method"
#define AG_MCP_NAME_HEADER "Mcp-Name"

/* The parts of a message that HTTP repeats in its headers. Each may be absent. */
typedef struct {
    ag_str version, method, name;
} ag_mcp_labels;

/* Its texts must last as long as the request's arena. */
typedef struct {
    ag_str server_url; /* Links to pages begin with it. */
    const char *version;
    bool is_http;
    ag_mcp_labels headers;
    /* It is called before a tool that reads the summaries of all runs, and may wait. It may be NULL. */
    void (*await_summaries)(ag_request *request);
} ag_mcp_setting;

typedef struct ag_mcp_exchange ag_mcp_exchange;

/* The message is the request's body. The result is in the request's arena. */
ag_mcp_exchange *ag_mcp_begin(ag_request *request, ag_mcp_setting setting);

/* Takes the place of ag_request_run. The reply is empty if the message needs none. */
ag_request_state ag_mcp_run(ag_mcp_exchange *self);

/* The rest is for one who passes messages on. The labels last as long as the message. */
ag_mcp_labels ag_mcp_labels_of(json_object *message);

enum { AG_RPC_INVALID_REQUEST = -32600, AG_RPC_INTERNAL_ERROR = -32603 };

/* `id` is JSON, or absent. */
void ag_mcp_print_error(ag_json *json, ag_str id, int code, ag_str message);
