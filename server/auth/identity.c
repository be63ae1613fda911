#include "server/auth/identity.h"

#include <pthread.h>

#include <event2/http.h>

#include "base/base64.h"
#include "base/clock.h"
#include "server/auth/headers.h"
#include "server/auth/sign_in.h"

struct ag_identity {
    const ag_identity_options *options;
    pthread_rwlock_t lock; /* Guards the keys. */
    ag_keys keys;
    ag_provider *provider; /* Each of these three is NULL unless the options ask for it. */
    ag_spnego *spnego;
    ag_sessions *sessions;
};

static bool add_filter_secret(ag_keys *keys, const char *encoded, ag_error *err)
{
    const char *origin = "JWSFilter's secretKey";
    if (!encoded)
        return true;
    ag_str secret = ag_base64_decode(ag_str_of(encoded), &keys->arena);
    if (!secret.ptr)
        return ag_fail(err, AG_BAD_REQUEST, "%s is not in base64url", origin);
    if (!ag_keys_add_secret(keys, secret, origin, err))
        return false;
    keys->items[keys->count - 1].allows_no_expiry = true;
    return true;
}

bool ag_identity_reload(ag_identity *identity, ag_error *err)
{
    const ag_identity_options *options = identity->options;
    ag_keys keys = {0};
    bool is_read = (!options->secret_file || ag_keys_add_secret_file(&keys, options->secret_file, err)) &&
                   (!options->keys_file || ag_keys_add_public_file(&keys, options->keys_file, err)) &&
                   add_filter_secret(&keys, options->filter_secret, err);
    if (is_read) {
        pthread_rwlock_wrlock(&identity->lock);
        ag_keys old = identity->keys;
        identity->keys = keys;
        pthread_rwlock_unlock(&identity->lock);
        keys = old;
    }
    ag_keys_free(&keys);
    return is_read;
}

ag_identity *ag_identity_new(const ag_identity_options *options, ag_error *err)
{
    ag_identity *identity = AG_NEW(ag_identity);
    *identity = (ag_identity){options, PTHREAD_RWLOCK_INITIALIZER};
    if (ag_identity_reload(identity, err) &&
        (!options->oidc.issuer || (identity->provider = ag_provider_new(&options->oidc, err))) &&
        (!options->spnego.keytab || (identity->spnego = ag_spnego_new(&options->spnego, err))) &&
        (!ag_has_sessions(options) || (identity->sessions = ag_sessions_new(&options->sessions, err))))
        return identity;
    ag_identity_free(identity);
    return NULL;
}

void ag_identity_start(ag_identity *identity, const char *data_directory)
{
    if (identity->sessions)
        ag_sessions_start(identity->sessions, data_directory);
}

void ag_identity_free(ag_identity *identity)
{
    if (!identity)
        return;
    ag_keys_free(&identity->keys);
    ag_provider_free(identity->provider);
    ag_spnego_free(identity->spnego);
    ag_sessions_free(identity->sessions);
    free(identity);
}

/* ---- on the event loop ---- */

ag_auth_route ag_identity_route(const ag_identity *identity, ag_str path, const char **name)
{
    static const char *const paths[] = {
        [AG_AUTH_USER] = AG_AUTH_ROOT "user",
        [AG_AUTH_SIGN_IN] = AG_AUTH_ROOT "sign-in",
        [AG_AUTH_CALLBACK] = AG_AUTH_ROOT "callback",
        [AG_AUTH_SIGN_OUT] = AG_AUTH_ROOT "sign-out",
        [AG_AUTH_SIGNED_OUT] = AG_AUTH_ROOT "signed-out",
    };
    ag_auth_route last = identity->options->oidc.client_id ? AG_AUTH_SIGNED_OUT : AG_AUTH_USER;
    for (ag_auth_route route = AG_AUTH_USER; route <= last; route++)
        if (ag_str_is(path, paths[route])) {
            *name = paths[route];
            return route;
        }
    return AG_NO_AUTH_ROUTE;
}

/* Whether the credentials are good is left to a worker. One that refuses a session's cookie also removes it. */
char *ag_identity_sign_in_url(const ag_identity *identity, struct evhttp_request *request, ag_str target)
{
    const ag_identity_options *options = identity->options;
    if (!options->oidc.client_id)
        return NULL;
    ag_arena arena = {0};
    ag_str cookies = ag_header_joined(request, "Cookie", ';', &arena);
    bool has_credentials = ag_cookie_in(cookies, ag_session_cookie_name(identity->sessions)).ptr ||
                           (options->cookie && ag_cookie_in(cookies, options->cookie).ptr) ||
                           (options->user_header && ag_header(request, options->user_header).ptr) ||
                           ((ag_takes_tokens(options) || identity->spnego) && ag_header(request, "Authorization").ptr);
    ag_arena_free(&arena);
    return has_credentials ? NULL : ag_sign_in_url(&options->oidc, target);
}

static bool is_trusted(const ag_identity_options *options, ag_str address)
{
    ag_network peer;
    if (!ag_network_parse(address, &peer))
        return false;
    AG_EACH (network, options->proxies)
        if (ag_network_contains(network, &peer))
            return true;
    return false;
}

/* A proxy that adds its header to the client's, where it should replace it, leaves no way to tell which is whose. */
static bool is_repeated(struct evhttp_request *request, const char *name, ag_arena *arena, ag_caller *caller)
{
    if (!name || ag_header_count(request, name) < 2)
        return false;
    caller->problem = ag_arena_printf(arena, "The request has more than one %s header.", name);
    return true;
}

/* Returns true if the proxy's headers name the user or must be refused, so that no token is looked for. */
static bool read_proxy_headers(const ag_identity_options *options, struct evhttp_request *request, ag_arena *arena,
                               ag_caller *caller)
{
    if (!is_trusted(options, caller->address)) {
        caller->problem = AG_STR("The request did not come through the proxy that signs users in.");
        return false;
    }
    if (is_repeated(request, options->user_header, arena, caller) ||
        is_repeated(request, options->groups_header, arena, caller))
        return true;
    ag_str user = ag_str_trim(ag_header(request, options->user_header));
    if (!user.len) {
        caller->problem = AG_STR("The proxy has named no user.");
        return false;
    }
    caller->user = ag_arena_str(arena, user);
    caller->has_own_groups = options->groups_header;
    ag_str groups =
        options->groups_header ? ag_arena_str(arena, ag_header(request, options->groups_header)) : AG_NO_STR;
    for (ag_str group; ag_str_split(&groups, ',', &group);)
        AG_APPEND(arena, caller->groups, ag_str_trim(group));
    return true;
}

/* With nothing in front to sign users in, a browser's own dialog is the only place to put a token. */
static bool asks_browsers(const ag_identity_options *options)
{
    return !options->cookie && !options->user_header && !ag_has_sessions(options);
}

static ag_str token_in(ag_str scheme, ag_str credentials, ag_arena *arena)
{
    ag_str name;
    if (ag_str_is_nocase(scheme, "Bearer"))
        return credentials;
    if (!ag_str_is_nocase(scheme, "Basic"))
        return AG_NO_STR;
    ag_str password = ag_base64_decode(credentials, arena);
    ag_str_split(&password, ':', &name);
    return ag_str_trim(password);
}

static ag_str what_is_missing(const ag_identity_options *options)
{
    if (options->spnego.keytab)
        return AG_STR("The request has no Kerberos ticket.");
    if (options->oidc.client_id)
        return ag_takes_tokens(options) ? AG_STR("The request has no session and no bearer token.")
                                        : AG_STR("The request has no session.");
    return asks_browsers(options) ? AG_STR("The request has no bearer token. A browser can give one as the password.")
                                  : AG_STR("The request has no bearer token.");
}

void ag_identity_read(const ag_identity *identity, struct evhttp_request *request, ag_auth_exchange *exchange)
{
    const ag_identity_options *options = identity->options;
    ag_arena *arena = &exchange->request->arena;
    ag_caller *caller = &exchange->request->caller;
    if (options->user_header && read_proxy_headers(options, request, arena, caller))
        return;
    if ((!ag_takes_tokens(options) && !identity->sessions) || is_repeated(request, "Authorization", arena, caller))
        return;
    if (options->cookie || identity->sessions)
        exchange->cookies = ag_header_joined(request, "Cookie", ';', arena);
    ag_str credentials = ag_header(request, "Authorization"), scheme = AG_NO_STR;
    ag_str_split(&credentials, ' ', &scheme);
    credentials = ag_arena_str(arena, ag_str_trim(credentials));
    if (identity->spnego && ag_str_is_nocase(scheme, "Negotiate"))
        exchange->ticket = credentials;
    else if (ag_takes_tokens(options))
        exchange->token = token_in(scheme, credentials, arena);
    if (!exchange->token.len && options->cookie)
        exchange->token = ag_cookie_in(exchange->cookies, options->cookie);
    caller->problem = what_is_missing(options);
}

void ag_identity_challenge(const ag_identity *identity, struct evhttp_request *request)
{
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    if (identity->spnego)
        evhttp_add_header(headers, "WWW-Authenticate", "Negotiate");
    if (!ag_takes_tokens(identity->options))
        return;
    evhttp_add_header(headers, "WWW-Authenticate", "Bearer realm=\"afterglow\"");
    if (asks_browsers(identity->options))
        evhttp_add_header(headers, "WWW-Authenticate", "Basic realm=\"afterglow: your token is the password\"");
}

/* ---- on a worker ---- */

/* Returns false if it takes the provider's keys to tell, and those cannot be had. */
static bool verify_token(ag_identity *identity, ag_str token, ag_arena *arena, ag_caller *caller)
{
    const ag_token_rules *rules = &identity->options->rules;
    pthread_rwlock_rdlock(&identity->lock);
    const char *problem = ag_token_verify(token, &identity->keys, rules, ag_now(), arena, caller);
    pthread_rwlock_unlock(&identity->lock);
    caller->problem = ag_str_of(problem);
    if (!identity->provider || !rules->audience || !ag_token_may_need_other_key(problem))
        return true;
    ag_error err;
    json_object *claims = ag_provider_verify(identity->provider, token, rules->audience, false, arena, &err);
    problem = claims ? ag_token_identify(claims, rules, arena, caller) : err.message;
    caller->problem = ag_arena_str(arena, ag_str_of(problem));
    json_object_put(claims);
    return claims || err.code != AG_UNAVAILABLE;
}

static bool identify(ag_identity *identity, ag_auth_exchange *exchange)
{
    ag_request *request = exchange->request;
    if (exchange->ticket.len) { /* The session spares the client a challenge for each later request. */
        int64_t lifetime = ag_spnego_accept(identity->spnego, exchange);
        if (lifetime)
            ag_session_begin(identity->sessions, exchange, lifetime, false);
    } else if (exchange->token.len) {
        return verify_token(identity, exchange->token, &request->arena, &request->caller);
    } else if (identity->sessions) {
        ag_session_resume(identity->sessions, exchange);
    }
    return true;
}

#define SIGNED_IN_FIELDS(X)           \
    X(user, "user", str, AG_OPTIONAL) \
    X(groups, "groups", str_list, 0)  \
    X(can_sign_out, "canSignOut", flag, 0)
AG_DECLARE(signed_in, SIGNED_IN_FIELDS);
AG_DEFINE(signed_in, NULL, SIGNED_IN_FIELDS);

static void show_user(const ag_identity *identity, ag_auth_exchange *exchange)
{
    const ag_caller *caller = &exchange->request->caller;
    if (!caller->user.ptr && ag_identifies_users(identity->options)) {
        ag_auth_reply(exchange, 401, AG_TEXT_MEDIA_TYPE, caller->problem);
        return;
    }
    ag_auth_reply(exchange, 200, AG_JSON_MEDIA_TYPE, AG_NO_STR);
    ag_value_print(&ag_signed_in_type, &(ag_signed_in){caller->user, caller->groups, exchange->can_sign_out},
                   &exchange->request->json);
}

bool ag_identity_run(ag_identity *identity, ag_auth_exchange *exchange)
{
    const ag_identity_options *options = identity->options;
    ag_sign_in flow = {&options->oidc, &options->rules, identity->provider, identity->sessions,
                       options->sessions.lifetime};
    if (exchange->route == AG_AUTH_SIGN_IN)
        ag_sign_in_begin(&flow, exchange);
    else if (exchange->route == AG_AUTH_CALLBACK)
        ag_sign_in_finish(&flow, exchange);
    else if (exchange->route == AG_AUTH_SIGN_OUT)
        ag_sign_out(&flow, exchange);
    else if (exchange->route == AG_AUTH_SIGNED_OUT)
        ag_show_signed_out(&flow, exchange);
    else if (!identify(identity, exchange))
        ag_auth_reply(exchange, 503, AG_TEXT_MEDIA_TYPE,
                      AG_STR("The identity provider's keys cannot be fetched now. The server's log says why."));
    else if (exchange->route == AG_AUTH_USER)
        show_user(identity, exchange);
    else
        return false;
    return true;
}
