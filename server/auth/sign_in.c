#include "server/auth/sign_in.h"

#include <openssl/crypto.h>

#include "base/base64.h"
#include "base/log.h"
#include "base/sha256.h"
#include "base/url.h"
#include "server/core/router.h"

#define BROWSER_COOKIE "-browser"
#define HINT_COOKIE "-hint"

enum {
    FLOW_LIFETIME = 15 * 60 * 1000,
    MAX_TARGET = 1500, /* It travels in the provider's addresses, which have their limits. */
    MAX_HINT = 2500,   /* nginx by default refuses a reply with over 4 KiB of headers. */
    MAX_QUOTED = 200,
};

/* ---- addresses and pages ---- */

static ag_str own_url(const ag_sign_in *flow, const char *route, ag_arena *arena)
{
    return ag_arena_printf(arena, "%.*s" AG_AUTH_ROOT "%s", AG_FMT(flow->options->public_url), route);
}

/* A target is only ever appended to the public URL, so its first slash keeps the browser on this server. */
static ag_str target_to_return_to(ag_str target)
{
    if (target.len > MAX_TARGET)
        target = ag_path_of(target);
    bool is_fit = ag_str_starts(target, "/") && !ag_str_starts(target, AG_AUTH_ROOT) && target.len <= MAX_TARGET;
    for (size_t i = 0; i < target.len; i++)
        is_fit &= (unsigned char)target.ptr[i] > ' ' && (unsigned char)target.ptr[i] <= '~';
    return is_fit ? target : AG_STR("/");
}

char *ag_sign_in_url(const ag_oidc_options *options, ag_str target)
{
    ag_buf url = {0};
    ag_buf_printf(&url, "%.*s" AG_AUTH_ROOT "sign-in?", AG_FMT(options->public_url));
    ag_url_add_param(&url, "next", target_to_return_to(target));
    ag_buf_add_char(&url, '\0');
    return url.data;
}

static ag_buf with_query(ag_str endpoint)
{
    ag_buf url = {0};
    ag_buf_printf(&url, "%.*s%s", AG_FMT(endpoint), ag_path_of(endpoint).len < endpoint.len ? "" : "?");
    return url;
}

static ag_str param(const ag_request *request, const char *name)
{
    AG_EACH (entry, request->query)
        if (ag_str_is(entry->key, name))
            return entry->value;
    return AG_NO_STR;
}

static void redirect(ag_auth_exchange *exchange, ag_str url)
{
    ag_auth_add_header(exchange, "Location", url);
    ag_auth_reply(exchange, 302, AG_TEXT_MEDIA_TYPE, AG_NO_STR);
}

/* The texts are our own, and the addresses have no character that means anything in HTML. */
static void show_page(const ag_sign_in *flow, ag_auth_exchange *exchange, int status, const char *text, ag_str target)
{
    char *link = ag_sign_in_url(flow->options, target);
    ag_auth_add_header(exchange, "Content-Security-Policy", AG_STR("default-src 'none'; style-src 'self'"));
    ag_auth_add_header(exchange, "Referrer-Policy", AG_STR("no-referrer"));
    ag_auth_reply(exchange, status, "text/html;charset=utf-8", AG_NO_STR);
    ag_buf_printf(&exchange->request->json.out,
                  "<!doctype html>\n<html lang=\"en\"><title>afterglow</title>"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
                  "<link rel=\"stylesheet\" href=\"%.*s/static/app.css\">\n"
                  "<main><div class=\"empty\"><p>%s</p><p><a href=\"%s\">Sign in again</a></p></div></main></html>\n",
                  AG_FMT(flow->options->public_url), text, link);
    free(link);
}

/* The cause may quote the provider or the request, so only the log has it. */
static void show_failure(const ag_sign_in *flow, ag_auth_exchange *exchange, const ag_error *err, ag_str target)
{
    bool is_outage = err->code == AG_UNAVAILABLE;
    ag_log_message(AG_WARNING, "a sign-in from %.*s has failed: %s", AG_FMT(exchange->request->caller.address),
                   err->message);
    show_page(flow, exchange, is_outage ? 503 : 403,
              is_outage ? "The identity provider cannot be used now. The server's log says why."
                        : "The sign-in has been refused. The server's log says why.",
              target);
}

/* ---- signing in ---- */

typedef struct {
    ag_str nonce, verifier;
} flow_secrets;

static flow_secrets secrets_of(const ag_sign_in *flow, ag_str id, ag_str browser, ag_arena *arena)
{
    ag_str input = ag_arena_printf(arena, "%.*s %.*s", AG_FMT(id), AG_FMT(browser));
    return (flow_secrets){ag_sessions_derive(flow->sessions, "nonce", input, arena),
                          ag_sessions_derive(flow->sessions, "verifier", input, arena)};
}

static bool is_same_secret(ag_str given, ag_str expected)
{
    return given.len == expected.len && !CRYPTO_memcmp(given.ptr, expected.ptr, expected.len);
}

static ag_str mark_browser(const ag_sign_in *flow, ag_auth_exchange *exchange)
{
    ag_str fresh = ag_random_id(&exchange->request->arena);
    ag_str mark = ag_sessions_cookie(flow->sessions, exchange, BROWSER_COOKIE);
    bool is_ours = mark.len == fresh.len;
    for (size_t i = 0; i < mark.len; i++)
        is_ours &= ag_is_alphanumeric(mark.ptr[i]);
    ag_sessions_set_cookie(flow->sessions, exchange, BROWSER_COOKIE, is_ours ? mark : fresh, FLOW_LIFETIME);
    return is_ours ? mark : fresh;
}

static ag_str make_state(const ag_sign_in *flow, ag_str id, ag_str nonce, ag_str target, ag_arena *arena)
{
    json_object *claims = json_object_new_object();
    json_object_object_add(claims, "jti", json_object_new_string(id.ptr));
    json_object_object_add(claims, "nonce", json_object_new_string(nonce.ptr));
    json_object_object_add(claims, "next", json_object_new_string_len(target.ptr, (int)target.len));
    return ag_sessions_sign(flow->sessions, "state", claims, FLOW_LIFETIME, arena);
}

void ag_sign_in_begin(const ag_sign_in *flow, ag_auth_exchange *exchange)
{
    ag_arena *arena = &exchange->request->arena;
    ag_route_query(exchange->request);
    ag_str target = target_to_return_to(param(exchange->request, "next")), id = ag_random_id(arena);
    ag_endpoints endpoints;
    ag_error err;
    if (!ag_provider_endpoints(flow->provider, arena, &endpoints, &err)) {
        show_failure(flow, exchange, &err, target);
        return;
    }
    flow_secrets secrets = secrets_of(flow, id, mark_browser(flow, exchange), arena);
    ag_sha256 challenge = ag_sha256_of(secrets.verifier);
    ag_buf url = with_query(endpoints.authorization);
    ag_url_add_param(&url, "response_type", AG_STR("code"));
    ag_url_add_param(&url, "client_id", ag_str_of(flow->options->client_id));
    ag_url_add_param(&url, "redirect_uri", own_url(flow, "callback", arena));
    ag_url_add_param(&url, "scope", ag_str_of(flow->options->scopes));
    ag_url_add_param(&url, "state", make_state(flow, id, secrets.nonce, target, arena));
    ag_url_add_param(&url, "nonce", secrets.nonce);
    ag_url_add_param(&url, "code_challenge",
                     ag_base64url_encode((ag_str){(const char *)challenge.bytes, sizeof challenge.bytes}, arena));
    ag_url_add_param(&url, "code_challenge_method", AG_STR("S256"));
    redirect(exchange, ag_buf_str(&url));
    ag_buf_free(&url);
}

static bool check_response(const ag_sign_in *flow, const ag_request *request, ag_error *err)
{
    ag_str issuer = param(request, "iss");
    if (issuer.ptr && !ag_str_is(issuer, flow->options->issuer)) /* RFC 9207 */
        return ag_fail(err, AG_BAD_REQUEST, "the browser has come back from another provider");
    return param(request, "code").len || ag_fail(err, AG_BAD_REQUEST, "the provider gave no code: %.*s: %.*s",
                                                 AG_FMT(ag_str_cut(param(request, "error"), MAX_QUOTED)),
                                                 AG_FMT(ag_str_cut(param(request, "error_description"), MAX_QUOTED)));
}

static json_object *redeem_code(const ag_sign_in *flow, ag_request *request, const ag_endpoints *endpoints,
                                ag_str verifier, ag_error *err)
{
    ag_buf form = {0};
    ag_buf_printf(&form, "grant_type=authorization_code");
    ag_url_add_param(&form, "code", param(request, "code"));
    ag_url_add_param(&form, "redirect_uri", own_url(flow, "callback", &request->arena));
    ag_url_add_param(&form, "code_verifier", verifier);
    json_object *tokens = ag_provider_redeem(flow->provider, endpoints, &form, &request->arena, err);
    ag_buf_free(&form);
    return tokens;
}

static bool check_id_token(const ag_sign_in *flow, json_object *claims, ag_str nonce, ag_error *err)
{
    ag_str party = ag_json_member_text(claims, "azp");
    if (!is_same_secret(ag_json_member_text(claims, "nonce"), nonce))
        return ag_fail(err, AG_BAD_REQUEST, "the ID token is of another sign-in: its nonce differs");
    if (party.ptr && !ag_str_is(party, flow->options->client_id))
        return ag_fail(err, AG_BAD_REQUEST, "the ID token was issued to another client");
    return ag_json_member_text(claims, "sub").len || ag_fail(err, AG_BAD_REQUEST, "the ID token has no sub");
}

/* Many providers keep the ID token small, and give a user's name or groups only here. Some refuse the request, which
 * does no harm where the user is known. An outage would silently cost the user's groups for a whole session. */
static bool add_user_info(const ag_sign_in *flow, const ag_endpoints *endpoints, json_object *tokens,
                          json_object *claims, ag_arena *arena, ag_error *err)
{
    ag_caller known = {0};
    bool has_user = !ag_token_identify(claims, flow->rules, arena, &known);
    if ((has_user && known.has_own_groups) || !endpoints->user_info.ptr)
        return true;
    json_object *info =
        ag_provider_user_info(flow->provider, endpoints, ag_json_member_text(tokens, "access_token"), arena, err);
    if (!info)
        return has_user && err->code == AG_BAD_REQUEST;
    bool is_same_user = ag_str_eq(ag_json_member_text(info, "sub"), ag_json_member_text(claims, "sub"));
    json_object_object_foreach(info, name, value)
    {
        if (!json_object_object_get_ex(claims, name, NULL))
            json_object_object_add(claims, name, json_object_get(value));
    }
    json_object_put(info);
    return is_same_user || ag_fail(err, AG_BAD_REQUEST, "the provider's UserInfo is of another user");
}

static bool begin_session(const ag_sign_in *flow, ag_auth_exchange *exchange, json_object *claims, ag_error *err)
{
    ag_caller *caller = &exchange->request->caller;
    const char *problem = ag_token_identify(claims, flow->rules, &exchange->request->arena, caller);
    if (problem)
        return ag_fail(err, AG_BAD_REQUEST, "%s (--jwt-user-claim is %s, and --oidc-scopes is \"%s\")", problem,
                       flow->rules->user_claim, flow->options->scopes);
    return ag_session_begin(flow->sessions, exchange, INT64_MAX, true) ||
           ag_fail(err, AG_BAD_REQUEST,
                   "the %zu groups of %.*s do not fit into cookies: have the provider send only those that matter here",
                   caller->groups.count, AG_FMT(caller->user));
}

static bool sign_user_in(const ag_sign_in *flow, ag_auth_exchange *exchange, flow_secrets secrets, ag_error *err)
{
    ag_request *request = exchange->request;
    ag_arena *arena = &request->arena;
    ag_endpoints endpoints;
    if (!check_response(flow, request, err) || !ag_provider_endpoints(flow->provider, arena, &endpoints, err))
        return false;
    json_object *tokens = redeem_code(flow, request, &endpoints, secrets.verifier, err);
    if (!tokens)
        return false;
    ag_str id_token = ag_json_member_text(tokens, "id_token");
    json_object *claims = ag_provider_verify(flow->provider, id_token, flow->options->client_id, true, arena, err);
    bool is_signed_in = claims && check_id_token(flow, claims, secrets.nonce, err) &&
                        add_user_info(flow, &endpoints, tokens, claims, arena, err) &&
                        begin_session(flow, exchange, claims, err);
    if (is_signed_in && endpoints.end_session.ptr) { /* Some providers sign nobody out without the ID token. */
        bool fits = id_token.len <= MAX_HINT;
        ag_sessions_set_cookie(flow->sessions, exchange, HINT_COOKIE, fits ? id_token : AG_NO_STR,
                               fits ? flow->session_lifetime : 0);
    }
    json_object_put(claims);
    json_object_put(tokens);
    return is_signed_in;
}

void ag_sign_in_finish(const ag_sign_in *flow, ag_auth_exchange *exchange)
{
    ag_request *request = exchange->request;
    ag_arena *arena = &request->arena;
    ag_route_query(request);
    json_object *state = ag_sessions_verify(flow->sessions, "state", param(request, "state"), arena);
    ag_str target = ag_json_member_text(state, "next");
    flow_secrets secrets = secrets_of(flow, ag_json_member_text(state, "jti"),
                                      ag_sessions_cookie(flow->sessions, exchange, BROWSER_COOKIE), arena);
    ag_error err;
    if (!state)
        show_page(flow, exchange, 400,
                  "This sign-in has expired. If that keeps happening, the replicas of this server have neither one "
                  "data directory nor one --session-secret-file.",
                  AG_NO_STR);
    else if (!is_same_secret(ag_json_member_text(state, "nonce"), secrets.nonce))
        show_page(flow, exchange, 400, "This sign-in was begun in another browser, or cookies are off.", target);
    else if (!sign_user_in(flow, exchange, secrets, &err))
        show_failure(flow, exchange, &err, target);
    else
        redirect(exchange, ag_arena_printf(arena, "%.*s%.*s", AG_FMT(flow->options->public_url), AG_FMT(target)));
    json_object_put(state);
}

/* ---- signing out ---- */

/* The answer is no redirect, since a page's script cannot follow one to another site. */
void ag_sign_out(const ag_sign_in *flow, ag_auth_exchange *exchange)
{
    ag_request *request = exchange->request;
    if (request->caller.is_cross_site) {
        ag_auth_reply(exchange, 403, AG_TEXT_MEDIA_TYPE, AG_STR("Another site's page cannot sign a user out."));
        return;
    }
    ag_session_end(flow->sessions, exchange);
    ag_sessions_set_cookie(flow->sessions, exchange, HINT_COOKIE, AG_NO_STR, 0);
    ag_str next = own_url(flow, "signed-out", &request->arena);
    ag_endpoints endpoints;
    ag_buf url = {0};
    if (ag_provider_endpoints(flow->provider, &request->arena, &endpoints, &(ag_error){0}) &&
        endpoints.end_session.ptr) {
        url = with_query(endpoints.end_session);
        ag_url_add_param(&url, "client_id", ag_str_of(flow->options->client_id));
        ag_url_add_param(&url, "id_token_hint", ag_sessions_cookie(flow->sessions, exchange, HINT_COOKIE));
        ag_url_add_param(&url, "post_logout_redirect_uri", next);
        next = ag_buf_str(&url);
    }
    ag_auth_reply(exchange, 200, AG_JSON_MEDIA_TYPE, AG_NO_STR);
    ag_json_begin_object(&request->json);
    ag_json_text_member(&request->json, "next", next);
    ag_json_end_object(&request->json);
    ag_buf_free(&url);
}

void ag_show_signed_out(const ag_sign_in *flow, ag_auth_exchange *exchange)
{
    show_page(flow, exchange, 200, "You have signed out.", AG_NO_STR);
}
