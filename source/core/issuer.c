#include "source/core/issuer.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/json_tree.h"
#include "base/url.h"
#include "source/core/backend.h"

enum {
    DEFAULT_TRIES = 4,
    LOCAL_CONNECT = 1000,
    LOCAL_STALL = 2000,
    MAX_CODE = 64,
    MAX_MESSAGE = 300,
    SECRET_PREFIX = 16, /* A message may quote only the start of a secret. */
    MAX_ANSWER = 1 << 20,
};

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    const ag_issuer_request *request = context;
    ag_buf_add_str(&try->url, ag_str_of(request->url));
    for (size_t i = 0; i < AG_COUNT(request->headers); i++) {
        ag_field_text header = request->headers[i];
        if (header.value && !ag_try_header(try, header.name, "%s", header.value))
            return ag_fail(err, AG_IO, "the token for %s holds a control character", request->origin);
    }
    return true;
}

bool ag_issuer_send(const ag_credential_search *search, const ag_issuer_request *request, ag_issuer_answer *answer,
                    ag_error *err)
{
    ag_client_request sent = {
        .method = request->method,
        .subject = ag_arena_printf(search->arena, "%s gives no keys", request->origin).ptr,
        .payload = {request->body.len ? request->body.ptr : "", .size = (int64_t)request->body.len},
        .prepare = prepare,
        .is_retryable = request->is_retryable,
        .context = (void *)request,
        .max_tries = search->fails_fast ? 1 : DEFAULT_TRIES,
        .connect_millis = search->defaults->connect_millis,
        .proxy = search->defaults->proxy,
        .avoids_proxy = request->is_local,
        .ca_file = search->defaults->ca_file};
    if (request->is_local || search->fails_fast) {
        sent.stall_millis = LOCAL_STALL;
        sent.connect_millis = request->is_local ? LOCAL_CONNECT : LOCAL_STALL;
    }
    ag_client_response response = {0};
    bool is_answered = ag_client_send(&sent, &response, err);
    *answer = (ag_issuer_answer){is_answered ? response.status : 0,
                                 ag_arena_str(search->arena, ag_str_head(ag_buf_str(&response.body), MAX_ANSWER))};
    ag_client_response_free(&response);
    return is_answered;
}

/* Azure writes these numbers as texts. */
static int64_t seconds_in(const json_object *root, const char *name)
{
    json_object *value = NULL;
    json_object_object_get_ex(root, name, &value);
    int64_t seconds = json_object_get_int64(value);
    return seconds > 0 && seconds < INT64_MAX / 2000 ? seconds : 0;
}

bool ag_token_parse(ag_str body, ag_arena *arena, ag_credentials *found)
{
    json_object *root = ag_json_parse_object(body);
    ag_str token = ag_str_or(ag_json_member_text(root, "access_token"), ag_json_member_text(root, "accessToken"));
    ag_str date = ag_json_member_text(root, "expireTime");
    int64_t life = seconds_in(root, "expires_in");
    found->token = ag_name_has_only(token, "-._~+/=") ? ag_arena_str(arena, token).ptr : NULL;
    found->expires = life ? ag_now() + life * 1000 : seconds_in(root, "expires_on") * 1000;
    bool is_whole = found->token && (!date.ptr || ag_date_parse(date, &found->expires));
    json_object_put(root);
    return is_whole;
}

/* OAuth has the code and the message side by side, and Google's other services have them in an object. */
static const char *explain(const ag_issuer_request *request, ag_issuer_answer answer, ag_arena *arena)
{
    json_object *root = ag_json_parse_object(answer.body), *inner = NULL;
    json_object_object_get_ex(root, "error", &inner);
    ag_str code = ag_str_or(ag_json_text_of(inner), ag_json_member_text(inner, "status"));
    ag_str message = ag_str_or(ag_json_member_text(root, "error_description"), ag_json_member_text(inner, "message"));
    const char *text = ag_refusal_text(answer.status, code, message, &request->secret, 1, arena);
    json_object_put(root);
    return text;
}

bool ag_issuer_get_token(const ag_credential_search *search, const ag_issuer_request *request, ag_credentials *found,
                         ag_error *err)
{
    ag_issuer_answer answer;
    if (!request->is_local && !ag_url_is_private(request->url))
        return ag_fail(err, AG_IO, "%s must have an https:// address, since it gets a secret", request->origin);
    if (!ag_issuer_send(search, request, &answer, err))
        return false;
    if (answer.status != 200)
        return ag_fail(err, AG_IO, "%s gives no token: %s", request->origin, explain(request, answer, search->arena));
    *found = (ag_credentials){.origin = request->origin};
    return ag_token_parse(answer.body, search->arena, found) ||
           ag_fail(err, AG_IO, "%s gives an answer that holds no token", request->origin);
}

ag_str ag_form_encode(ag_arena *arena, const ag_field_text *fields)
{
    ag_buf form = {0};
    for (; fields->name; fields++)
        ag_url_add_param(&form, fields->name, ag_str_of(fields->value));
    ag_str text = ag_arena_str(arena, ag_str_from(ag_buf_str(&form), strlen("&")));
    ag_buf_free(&form);
    return text;
}

bool ag_token_file_read(const char *path, ag_arena *arena, ag_str *token, ag_error *err)
{
    ag_buf content = {0};
    bool is_read = ag_read_file(path, &content, err);
    *token = ag_arena_str(arena, ag_str_trim(ag_buf_str(&content)));
    ag_buf_free(&content);
    return is_read || ag_fail(err, AG_IO, "there is no token to get keys with: %s", err->message);
}

static ag_str unless_secret(ag_str text, size_t max_length, const ag_str *secrets, size_t secret_count)
{
    for (size_t i = 0; text.len && i < secret_count; i++)
        if (secrets[i].len && ag_str_find(text, ag_str_head(secrets[i], SECRET_PREFIX)))
            return AG_NO_STR;
    return text.len ? ag_str_cut(ag_str_trim(ag_str_first_line(text)), max_length) : text;
}

const char *ag_refusal_text(int status, ag_str code, ag_str message, const ag_str *secrets, size_t secret_count,
                            ag_arena *arena)
{
    code = unless_secret(code, MAX_CODE, secrets, secret_count);
    message = unless_secret(message, MAX_MESSAGE, secrets, secret_count);
    return ag_arena_printf(arena, "HTTP %d%s%.*s%s%.*s", status, code.len ? " " : "", AG_FMT(code),
                           message.len ? ": " : "", AG_FMT(message))
        .ptr;
}
