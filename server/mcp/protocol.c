#include "server/mcp/protocol.h"

#include "base/base64.h"
#include "redact/masker.h"
#include "server/core/access.h"
#include "server/core/router.h"
#include "server/mcp/fit.h"
#include "server/mcp/tool_call.h"

#define META(name) "io.modelcontextprotocol/" name
#define STATELESS_VERSION "2026-07-28"
#define NEWEST_SESSION_VERSION "2025-11-25"
#define OLDER_SESSION_VERSION "2025-06-18"
#define VERSIONS "[\"" STATELESS_VERSION "\",\"" NEWEST_SESSION_VERSION "\",\"" OLDER_SESSION_VERSION "\"]"

#define INSTRUCTIONS                                                                                                   \
    "afterglow is a history server for Apache Spark. Get a run's id from find_runs, and then call diagnose: one call " \
    "gives the root cause or the costliest findings. For questions about many runs, use fleet_news or sql. Times are " \
    "milliseconds. The `data` of every answer " AG_DATA_NOTICE " Give the user the `page` link."

enum {
    PARSE_ERROR = -32700,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    HEADER_MISMATCH = -32020,
    UNSUPPORTED_VERSION = -32022,
    MAX_QUOTED = 64,
};

/* It gives the rule for who may speak at all, and the access log's words. Each tool then passes its routes' own. */
static const ag_param logged_params[] = {{"tool"}, {"application"}, {0}};
static const ag_route endpoint = {AG_MCP_PATH, AG_SCOPE_SERVER, AG_VIEWERS, .params = logged_params};

struct ag_mcp_exchange {
    ag_request *request;
    ag_mcp_setting setting;
    ag_str id; /* This is JSON. */
    bool is_stateless, calls_tool;
    ag_tool_call call;
};

/* ---- replies ---- */

static void begin_message(ag_json *json, ag_str id, const char *member)
{
    ag_json_begin_object(json);
    ag_json_text_member(json, "jsonrpc", AG_STR("2.0"));
    if (id.ptr) {
        ag_json_key(json, AG_STR("id"));
        ag_json_raw(json, id);
    }
    ag_json_key(json, ag_str_of(member));
    ag_json_begin_object(json);
}

static void end_message(ag_json *json)
{
    ag_json_end_object(json);
    ag_json_end_object(json);
}

static void begin_error(ag_json *json, ag_str id, int code, ag_str message)
{
    begin_message(json, id, "error");
    ag_json_key(json, AG_STR("code"));
    ag_json_integer(json, code);
    ag_json_text_member(json, "message", message);
}

void ag_mcp_print_error(ag_json *json, ag_str id, int code, ag_str message)
{
    begin_error(json, id, code, message);
    end_message(json);
}

static ag_json *begin_reply(ag_request *request, int status)
{
    request->status = status;
    request->media_type = AG_JSON_MEDIA_TYPE;
    request->varies_by_accept = false;
    request->notice = AG_NO_STR;
    request->json = (ag_json){request->json.out, .compact = true};
    request->json.out.len = 0;
    return &request->json;
}

static bool refuse(ag_mcp_exchange *self, int status, int code, const char *message, ag_str detail)
{
    ag_arena *arena = &self->request->arena;
    ag_mcp_print_error(begin_reply(self->request, status), self->id, code,
                       ag_arena_printf(arena, "%s%.*s", message, AG_FMT(ag_str_cut(detail, MAX_QUOTED))));
    return false;
}

static void put_server_info(const ag_mcp_exchange *self, ag_json *json, const char *key)
{
    ag_json_key(json, ag_str_of(key));
    ag_json_begin_object(json);
    ag_json_text_member(json, "name", AG_STR("afterglow"));
    ag_json_text_member(json, "version", ag_str_of(self->setting.version));
    ag_json_end_object(json);
}

static ag_json *begin_result(ag_mcp_exchange *self, bool is_cacheable)
{
    ag_json *json = begin_reply(self->request, 200);
    begin_message(json, self->id, "result");
    if (!self->is_stateless)
        return json;
    ag_json_text_member(json, "resultType", AG_STR("complete"));
    ag_json_key(json, AG_STR("_meta"));
    ag_json_begin_object(json);
    put_server_info(self, json, META("serverInfo"));
    ag_json_end_object(json);
    if (is_cacheable) {
        ag_json_raw_member(json, "ttlMs", "3600000");
        ag_json_text_member(json, "cacheScope", AG_STR("public"));
    }
    return json;
}

/* ---- methods ---- */

static bool is_session_version(ag_str version)
{
    return ag_str_is(version, NEWEST_SESSION_VERSION) || ag_str_is(version, OLDER_SESSION_VERSION);
}

/* Answers both `initialize` and `server/discover`. */
static void introduce(ag_mcp_exchange *self, json_object *params)
{
    ag_json *json = begin_result(self, true);
    ag_str asked = ag_json_member_text(params, "protocolVersion");
    if (self->is_stateless) {
        ag_json_raw_member(json, "supportedVersions", VERSIONS);
    } else {
        ag_json_text_member(json, "protocolVersion",
                            is_session_version(asked) ? asked : AG_STR(NEWEST_SESSION_VERSION));
        put_server_info(self, json, "serverInfo");
    }
    ag_json_raw_member(json, "capabilities", "{\"tools\":{}}");
    ag_json_text_member(json, "instructions", AG_STR(INSTRUCTIONS));
    end_message(json);
}

static void list_tools(ag_mcp_exchange *self)
{
    ag_json *json = begin_result(self, true);
    ag_json_key(json, AG_STR("tools"));
    ag_json_begin_array(json);
    for (const ag_tool *tool = ag_tools; tool->name; tool++)
        ag_tool_describe(self->request->api, tool, &self->request->arena, json);
    ag_json_end_array(json);
    end_message(json);
}

static void begin_tool_call(ag_mcp_exchange *self, json_object *params)
{
    ag_str name = ag_json_member_text(params, "name");
    json_object *arguments = json_object_object_get(params, "arguments");
    const ag_tool *tool = ag_tools;
    while (tool->name && !ag_str_is(name, tool->name))
        tool++;
    if (!tool->name)
        refuse(self, 200, INVALID_PARAMS, "Unknown tool: ", name);
    else if (arguments && !json_object_is_type(arguments, json_type_object))
        refuse(self, 200, INVALID_PARAMS, "The arguments must be an object.", AG_NO_STR);
    else
        self->calls_tool = true;
    if (!self->calls_tool)
        return;
    ag_tool_call_begin(&self->call, self->request, tool, arguments, self->setting.server_url);
    if (tool->needs_summaries && !self->call.err.code && self->setting.await_summaries)
        self->setting.await_summaries(self->request);
}

/* An error may quote a log too. */
static ag_str error_as_json(const ag_tool_call *call, ag_arena *arena)
{
    ag_json json = {.compact = true};
    ag_json_begin_object(&json);
    ag_json_text_member(&json, "notice", AG_STR("`error` " AG_DATA_NOTICE));
    ag_json_text_member(&json, "error", ag_mask_message(ag_str_of(call->err.message), arena));
    ag_json_end_object(&json);
    ag_str text = ag_arena_str(arena, ag_buf_str(&json.out));
    ag_buf_free(&json.out);
    return text;
}

static void end_tool_call(ag_mcp_exchange *self)
{
    const ag_tool_call *call = &self->call;
    ag_json *json = begin_result(self, false);
    ag_json_key(json, AG_STR("content"));
    ag_json_begin_array(json);
    ag_json_begin_object(json);
    ag_json_text_member(json, "type", AG_STR("text"));
    ag_json_text_member(json, "text", call->err.code ? error_as_json(call, &self->request->arena) : call->result);
    ag_json_end_object(json);
    ag_json_end_array(json);
    if (call->err.code)
        ag_json_raw_member(json, "isError", "true");
    else
        ag_json_raw_member(json, "structuredContent", call->result.ptr);
    end_message(json);
}

static void call_method(ag_mcp_exchange *self, ag_str method, json_object *params)
{
    if (ag_str_is(method, self->is_stateless ? "server/discover" : "initialize"))
        introduce(self, params);
    else if (ag_str_is(method, "tools/list"))
        list_tools(self);
    else if (ag_str_is(method, "tools/call"))
        begin_tool_call(self, params);
    else if (ag_str_is(method, "ping") && !self->is_stateless)
        end_message(begin_result(self, false));
    else
        refuse(self, self->is_stateless ? 404 : 200, METHOD_NOT_FOUND, "Method not found: ", method);
}

/* ---- messages ---- */

static json_object *meta_of(json_object *message)
{
    return json_object_object_get(json_object_object_get(message, "params"), "_meta");
}

ag_mcp_labels ag_mcp_labels_of(json_object *message)
{
    ag_str method = ag_json_member_text(message, "method");
    return (ag_mcp_labels){ag_json_member_text(meta_of(message), META("protocolVersion")), method,
                           ag_str_is(method, "tools/call")
                               ? ag_json_member_text(json_object_object_get(message, "params"), "name")
                               : AG_NO_STR};
}

static ag_str decode_header(ag_str value, ag_arena *arena)
{
    const size_t opening = strlen("=?base64?"), closing = strlen("?=");
    if (value.len < opening + closing || !ag_str_starts(value, "=?base64?") || !ag_str_ends(value, "?="))
        return value;
    return ag_base64_decode((ag_str){value.ptr + opening, value.len - opening - closing}, arena);
}

static bool check_header(ag_mcp_exchange *self, const char *name, ag_str header, ag_str in_body)
{
    return !self->setting.is_http || !in_body.ptr || (header.ptr && ag_str_eq(header, in_body)) ||
           refuse(self, 400, HEADER_MISMATCH, "This header is missing, or differs from the body: ", ag_str_of(name));
}

static bool refuse_version(ag_mcp_exchange *self, ag_str version)
{
    ag_json *json = begin_reply(self->request, 400);
    begin_error(json, self->id, UNSUPPORTED_VERSION, AG_STR("Unsupported protocol version"));
    ag_json_key(json, AG_STR("data"));
    ag_json_begin_object(json);
    ag_json_raw_member(json, "supported", VERSIONS);
    ag_json_text_member(json, "requested", ag_str_cut(version, MAX_QUOTED));
    ag_json_end_object(json);
    end_message(json);
    return false;
}

static bool check_revision(ag_mcp_exchange *self, json_object *message, ag_mcp_labels body)
{
    ag_mcp_labels headers = self->setting.headers;
    ag_str version = ag_str_or(body.version, headers.version);
    if (!check_header(self, AG_MCP_VERSION_HEADER, headers.version, body.version))
        return false;
    self->is_stateless = ag_str_is(version, STATELESS_VERSION) || ag_str_is(body.method, "server/discover");
    /* `initialize` settles on a revision by itself. */
    bool is_negotiating = !body.version.ptr && ag_str_is(body.method, "initialize");
    if (version.ptr && !is_negotiating && !ag_str_is(version, STATELESS_VERSION) && !is_session_version(version))
        return refuse_version(self, version);
    if (!self->is_stateless)
        return true;
    if (!body.version.ptr ||
        !json_object_is_type(json_object_object_get(meta_of(message), META("clientCapabilities")), json_type_object))
        return refuse(self, 400, INVALID_PARAMS, "_meta needs " META("protocolVersion") " and clientCapabilities.",
                      AG_NO_STR);
    return check_header(self, AG_MCP_METHOD_HEADER, headers.method, body.method) &&
           check_header(self, AG_MCP_NAME_HEADER, decode_header(headers.name, &self->request->arena), body.name);
}

static void take_message(ag_mcp_exchange *self, json_object *message)
{
    json_object *id = NULL, *params = json_object_object_get(message, "params");
    ag_mcp_labels labels = ag_mcp_labels_of(message);
    bool has_id = json_object_object_get_ex(message, "id", &id);
    bool is_response =
        json_object_object_get_ex(message, "result", NULL) || json_object_object_get_ex(message, "error", NULL);
    if (json_object_is_type(id, json_type_string) || json_object_is_type(id, json_type_int))
        self->id = ag_arena_str(&self->request->arena, ag_json_serialize(id));
    if (!message)
        refuse(self, 400, PARSE_ERROR, "The message is not JSON.", AG_NO_STR);
    else if (labels.method.ptr ? !has_id : is_response)
        begin_reply(self->request, 202);
    else if (!labels.method.ptr || !self->id.ptr || !ag_str_is(ag_json_member_text(message, "jsonrpc"), "2.0") ||
             (params && !json_object_is_type(params, json_type_object)))
        refuse(self, 400, AG_RPC_INVALID_REQUEST, "The message must be one JSON-RPC 2.0 request.", AG_NO_STR);
    else if (check_revision(self, message, labels))
        call_method(self, labels.method, params);
}

static bool admit(ag_request *request)
{
    request->route = &endpoint;
    request->method = AG_GET; /* It comes as a POST, but changes nothing. */
    ag_route_query(request);
    if (ag_access_admit(request))
        return true;
    ag_buf_add_utf8(&begin_reply(request, request->refusal)->out,
                    ag_mask_message(ag_str_of(request->err.message), &request->arena));
    request->media_type = AG_TEXT_MEDIA_TYPE;
    return false;
}

static void describe_for_log(ag_mcp_exchange *self)
{
    ag_request *request = self->request;
    ag_str application = ag_tool_argument(&self->call.input, "application");
    request->route = &endpoint;
    request->query = (ag_str_map){0};
    AG_APPEND(&request->arena, request->query, (ag_str_entry){AG_STR("tool"), ag_str_of(self->call.shape.tool->name)});
    if (application.ptr)
        AG_APPEND(&request->arena, request->query, (ag_str_entry){AG_STR("application"), application});
}

ag_mcp_exchange *ag_mcp_begin(ag_request *request, ag_mcp_setting setting)
{
    ag_mcp_exchange *self = AG_ARENA_NEW(&request->arena, ag_mcp_exchange, 1);
    self->request = request;
    self->setting = setting;
    return self;
}

ag_request_state ag_mcp_run(ag_mcp_exchange *self)
{
    if (!self->calls_tool && admit(self->request)) {
        json_object *message = ag_json_parse(self->request->body);
        take_message(self, message);
        json_object_put(message);
    }
    if (!self->calls_tool)
        return AG_REQUEST_DONE;
    ag_request_state state = ag_tool_call_run(&self->call);
    if (state == AG_REQUEST_PARKED)
        return state;
    describe_for_log(self);
    if (state == AG_REQUEST_DONE)
        end_tool_call(self);
    return state;
}
