#include "server/auth/provider.h"

#include <stdatomic.h>

#include "base/base64.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/thread.h"
#include "base/url.h"
#include "server/core/page_url.h"
#include "source/remote.h"

enum {
    TIMEOUT = 10 * 1000, /* Times are milliseconds. */
    MIN_KEY_AGE = 1000,
    MAX_KEY_AGE = 10 * 60 * 1000, /* A key that the provider has withdrawn is trusted this long at most. */
    PAUSE_AFTER_FAILURE = 1000,
    PAUSE_WITH_OLD_KEYS = 30 * 1000,
    PAUSE_AFTER_UNKNOWN_KEY = 10 * 1000, /* Anybody can send a token with a made-up key id. */
    MAX_WAITING = 16,                    /* Each holds a thread, and anybody can begin a sign-in. */
    MAX_QUOTED = 200,
};

typedef struct {
    ag_endpoints endpoints; /* The texts are in the keys' arena. */
    ag_keys keys;
    int64_t stale_at;
} published;

struct ag_provider {
    const ag_oidc_options *options;
    atomic_int waiting;

    pthread_mutex_t fetching; /* It is held for a whole fetch, and guards the next three. */
    ag_error failure;
    int64_t no_retry_before, no_search_before;
    atomic_int fetches;

    pthread_rwlock_t lock; /* It guards `known`, and comes after `fetching`. */
    published known;
};

bool ag_is_safe_url(const char *url)
{
    for (const char *c = url; *c; c++)
        if ((unsigned char)*c <= ' ' || (unsigned char)*c > '~' || ag_is_one_of(*c, "#\\"))
            return false;
    return ag_is_http_url(ag_str_of(url)) && ag_url_is_private(url);
}

/* It is read for each sign-in, so a rotated secret needs no restart. */
static bool read_secret(const ag_oidc_options *options, ag_arena *arena, ag_str *secret, ag_error *err)
{
    const char *path = options->client_secret_file;
    ag_buf content = {0};
    bool is_read = !path || ag_read_file(path, &content, err);
    *secret = path ? ag_arena_str(arena, ag_str_trim(ag_buf_str(&content))) : AG_NO_STR;
    ag_buf_free(&content);
    return is_read && (!path || secret->len || ag_fail(err, AG_BAD_REQUEST, "%s is empty", path));
}

ag_provider *ag_provider_new(const ag_oidc_options *options, ag_error *err)
{
    ag_arena arena = {0};
    ag_buf authorities = {0};
    bool is_usable = read_secret(options, &arena, &(ag_str){0}, err) &&
                     (!options->ca_file || ag_read_file(options->ca_file, &authorities, err));
    ag_buf_free(&authorities);
    ag_arena_free(&arena);
    if (!is_usable)
        return NULL;
    ag_provider *provider = AG_NEW(ag_provider);
    *provider = (ag_provider){options, .fetching = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_RWLOCK_INITIALIZER};
    return provider;
}

void ag_provider_free(ag_provider *provider)
{
    if (provider)
        ag_keys_free(&provider->known.keys);
    free(provider);
}

/* ---- requests ---- */

static bool begin_waiting(ag_provider *provider, ag_error *err)
{
    if (++provider->waiting > MAX_WAITING) {
        provider->waiting--;
        return ag_fail(err, AG_UNAVAILABLE, "%d requests wait for the provider already", MAX_WAITING);
    }
    ag_pool_block_begin();
    return true;
}

static void end_waiting(ag_provider *provider)
{
    ag_pool_block_end();
    provider->waiting--;
}

typedef struct {
    const char *what;
    ag_str url;
    ag_str authorization, form; /* These may be absent. */
    int64_t max_age;            /* The answer sets it. */
} provider_request;

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    const provider_request *asked = context;
    ag_buf_add_str(&try->url, asked->url);
    ag_try_header(try, "Accept", "application/json");
    if (asked->form.ptr)
        ag_try_header(try, "Content-Type", "application/x-www-form-urlencoded");
    return !asked->authorization.ptr || ag_try_header(try, "Authorization", "%.*s", AG_FMT(asked->authorization)) ||
           ag_fail(err, AG_IO, "%s: the access token cannot stand in a header", asked->what);
}

static int64_t max_age_of(const ag_client_response *response)
{
    int64_t seconds;
    for (ag_str rest = ag_client_header(response, "Cache-Control"), value, name; ag_str_split(&rest, ',', &value);)
        if (ag_str_split(&value, '=', &name) && ag_str_is_nocase(ag_str_trim(name), "max-age") &&
            ag_str_to_i64(ag_str_trim(value), &seconds))
            return AG_MAX(AG_MIN(seconds, MAX_KEY_AGE / 1000) * 1000, MIN_KEY_AGE);
    return MAX_KEY_AGE;
}

static json_object *read_answer(const provider_request *asked, const ag_client_response *response, ag_error *err)
{
    json_object *answer = ag_json_parse_object(ag_str_trim(ag_buf_str(&response->body)));
    if (answer && response->status == 200)
        return answer;
    ag_str code = ag_str_cut(ag_json_member_text(answer, "error"), MAX_QUOTED);
    ag_str description = ag_str_cut(ag_json_member_text(answer, "error_description"), MAX_QUOTED);
    ag_fail(err, code.len && !ag_status_is_retryable(response->status) ? AG_BAD_REQUEST : AG_UNAVAILABLE,
            "%s answered %d%s%s%.*s%s%.*s", asked->what, response->status, answer ? "" : ", and not in JSON",
            code.len ? ": " : "", AG_FMT(code), description.len ? ": " : "", AG_FMT(description));
    json_object_put(answer);
    return NULL;
}

static json_object *ask(ag_provider *provider, provider_request *asked, ag_error *err)
{
    ag_client_request request = {.method = asked->form.ptr ? "POST" : NULL,
                                 .subject = asked->what,
                                 .payload = {asked->form.ptr, .size = (int64_t)asked->form.len},
                                 .prepare = prepare,
                                 .context = asked,
                                 .max_tries = 1,
                                 .avoids_proxy = ag_url_is_loopback(asked->url.ptr),
                                 .ca_file = provider->options->ca_file,
                                 .timeout_millis = TIMEOUT,
                                 .is_not_storage = true};
    ag_client_response response = {0};
    json_object *answer = NULL;
    if (ag_client_send(&request, &response, err))
        answer = read_answer(asked, &response, err);
    else
        err->code = AG_UNAVAILABLE;
    asked->max_age = max_age_of(&response);
    ag_client_response_free(&response);
    return answer;
}

static json_object *wait_and_ask(ag_provider *provider, provider_request *asked, ag_error *err)
{
    if (!begin_waiting(provider, err))
        return NULL;
    json_object *answer = ask(provider, asked, err);
    end_waiting(provider);
    return answer;
}

/* ---- discovery and keys ---- */

typedef struct {
    json_object *document;
    const char *issuer;
    ag_arena *arena;
    ag_error *err;
} discovery;

/* A provider on another machine must not lead us to a plain port of this one. */
static bool read_endpoint(const discovery *found, const char *name, bool is_needed, ag_str *url)
{
    *url = ag_arena_str(found->arena, ag_str_of(ag_json_member_text(found->document, name).ptr));
    if (!url->ptr)
        return !is_needed || ag_fail(found->err, AG_UNAVAILABLE, "the provider's discovery document has no %s", name);
    return (ag_is_safe_url(url->ptr) && (ag_str_starts(*url, "https") || ag_url_is_loopback(found->issuer))) ||
           ag_fail(found->err, AG_UNAVAILABLE, "the provider's %s is no HTTPS address", name);
}

static bool offers_method(json_object *document, const char *method)
{
    json_object *methods = json_object_object_get(document, "token_endpoint_auth_methods_supported");
    for (size_t i = 0; json_object_is_type(methods, json_type_array) && i < json_object_array_length(methods); i++)
        if (ag_str_is(ag_json_text_of(json_object_array_get_idx(methods, i)), method))
            return true;
    return false;
}

static bool read_discovery(const discovery *found, bool signs_in, ag_endpoints *endpoints, ag_str *keys_url)
{
    ag_str issuer = ag_json_member_text(found->document, "issuer");
    if (!ag_str_is(issuer, found->issuer))
        return ag_fail(found->err, AG_UNAVAILABLE, "the provider calls itself \"%.*s\", and --oidc-issuer is \"%s\"",
                       AG_FMT(ag_str_cut(issuer, MAX_QUOTED)), found->issuer);
    endpoints->wants_secret_in_form =
        offers_method(found->document, "client_secret_post") && !offers_method(found->document, "client_secret_basic");
    return read_endpoint(found, "jwks_uri", true, keys_url) &&
           (!signs_in || (read_endpoint(found, "authorization_endpoint", true, &endpoints->authorization) &&
                          read_endpoint(found, "token_endpoint", true, &endpoints->token) &&
                          read_endpoint(found, "userinfo_endpoint", false, &endpoints->user_info) &&
                          read_endpoint(found, "end_session_endpoint", false, &endpoints->end_session)));
}

static bool fetch(ag_provider *provider, published *fresh, ag_error *err)
{
    ag_arena *arena = &fresh->keys.arena;
    const char *issuer = provider->options->issuer;
    provider_request keys = {"the provider's key set"}, document = {"the provider's discovery document"};
    document.url = ag_arena_printf(arena, "%s%s.well-known/openid-configuration", issuer,
                                   ag_str_ends(ag_str_of(issuer), "/") ? "" : "/");
    discovery found = {ask(provider, &document, err), issuer, arena, err};
    bool is_known =
        found.document && read_discovery(&found, provider->options->client_id, &fresh->endpoints, &keys.url);
    json_object *set = is_known ? ask(provider, &keys, err) : NULL;
    bool is_fetched = set && ag_keys_add_public(&fresh->keys, ag_json_serialize(set), keys.what, err);
    fresh->stale_at = ag_monotonic() + keys.max_age;
    json_object_put(set);
    json_object_put(found.document);
    return is_fetched;
}

/* Called with `fetching`. After a failure the old keys go on, so that an outage does not lock everybody out. */
static void replace_known(ag_provider *provider)
{
    published fresh = {0};
    ag_error err = {0};
    bool is_fetched = fetch(provider, &fresh, &err);
    if (!is_fetched && strcmp(err.message, provider->failure.message) != 0)
        ag_log_message(AG_ERROR, "%s", err.message);
    provider->failure = err;
    provider->no_retry_before = is_fetched ? 0 : ag_monotonic() + PAUSE_AFTER_FAILURE;
    pthread_rwlock_wrlock(&provider->lock);
    published old = provider->known;
    if (is_fetched)
        provider->known = fresh;
    else
        provider->known.stale_at = ag_monotonic() + PAUSE_WITH_OLD_KEYS;
    provider->fetches++;
    pthread_rwlock_unlock(&provider->lock);
    ag_keys_free(is_fetched ? &old.keys : &fresh.keys);
}

/* Requests that wait at the same time share one fetch. `fetches` is the count from before the caller's look. */
static bool refresh(ag_provider *provider, int fetches, bool is_rationed, ag_error *err)
{
    if (!begin_waiting(provider, err))
        return false;
    pthread_mutex_lock(&provider->fetching);
    int64_t now = ag_monotonic();
    if (provider->fetches == fetches && now >= provider->no_retry_before &&
        (!is_rationed || now >= provider->no_search_before)) {
        if (is_rationed)
            provider->no_search_before = now + PAUSE_AFTER_UNKNOWN_KEY;
        replace_known(provider);
    }
    bool is_fresh = !provider->failure.code || ag_fail(err, AG_UNAVAILABLE, "%s", provider->failure.message);
    pthread_mutex_unlock(&provider->fetching);
    end_waiting(provider);
    return is_fresh;
}

/* One request renews stale keys, and the others go on with them meanwhile. */
static bool ensure_known(ag_provider *provider, ag_error *err)
{
    int fetches = provider->fetches;
    pthread_rwlock_rdlock(&provider->lock);
    bool is_known = provider->known.keys.count, is_stale = ag_monotonic() >= provider->known.stale_at;
    pthread_rwlock_unlock(&provider->lock);
    if (!is_known)
        return refresh(provider, fetches, false, err);
    if (is_stale && !pthread_mutex_trylock(&provider->fetching)) {
        ag_pool_block_begin();
        if (provider->fetches == fetches)
            replace_known(provider);
        ag_pool_block_end();
        pthread_mutex_unlock(&provider->fetching);
    }
    return true;
}

bool ag_provider_endpoints(ag_provider *provider, ag_arena *arena, ag_endpoints *endpoints, ag_error *err)
{
    if (!ensure_known(provider, err))
        return false;
    pthread_rwlock_rdlock(&provider->lock);
    *endpoints = provider->known.endpoints;
    ag_str *urls[] = {&endpoints->authorization, &endpoints->token, &endpoints->user_info, &endpoints->end_session};
    for (size_t i = 0; i < AG_COUNT(urls); i++)
        *urls[i] = ag_arena_str(arena, *urls[i]);
    pthread_rwlock_unlock(&provider->lock);
    return true;
}

static json_object *verify_with_known(ag_provider *provider, ag_str token, const char *audience, ag_arena *arena,
                                      const char **problem)
{
    ag_token_rules rules = {provider->options->issuer, audience};
    pthread_rwlock_rdlock(&provider->lock);
    json_object *claims = ag_token_claims(token, &provider->known.keys, &rules, ag_now(), arena, problem);
    pthread_rwlock_unlock(&provider->lock);
    return claims;
}

json_object *ag_provider_verify(ag_provider *provider, ag_str token, const char *audience, bool is_from_provider,
                                ag_arena *arena, ag_error *err)
{
    const char *problem;
    int fetches = provider->fetches;
    if (!ensure_known(provider, err))
        return NULL;
    json_object *claims = verify_with_known(provider, token, audience, arena, &problem);
    if (ag_token_may_need_other_key(problem)) {
        if (!refresh(provider, fetches, !is_from_provider, err))
            return NULL;
        claims = verify_with_known(provider, token, audience, arena, &problem);
    }
    if (!claims)
        ag_fail(err, AG_BAD_REQUEST, "%s", problem);
    return claims;
}

/* ---- a sign-in's requests ---- */

/* RFC 6749 has both halves percent-encoded first. */
static ag_str basic_credentials(const char *client_id, ag_str secret, ag_arena *arena)
{
    ag_buf pair = {0};
    ag_url_encode(&pair, ag_str_of(client_id), "");
    ag_buf_add_char(&pair, ':');
    ag_url_encode(&pair, secret, "");
    ag_str header = ag_arena_printf(arena, "Basic %s", ag_base64_encode(ag_buf_str(&pair), arena).ptr);
    ag_buf_free(&pair);
    return header;
}

json_object *ag_provider_redeem(ag_provider *provider, const ag_endpoints *endpoints, ag_buf *form, ag_arena *arena,
                                ag_error *err)
{
    const char *client_id = provider->options->client_id;
    provider_request asked = {"the provider's token endpoint", endpoints->token};
    ag_str secret;
    if (!read_secret(provider->options, arena, &secret, err)) {
        err->code = AG_UNAVAILABLE;
        return NULL;
    }
    if (secret.ptr && !endpoints->wants_secret_in_form) {
        asked.authorization = basic_credentials(client_id, secret, arena);
    } else {
        ag_url_add_param(form, "client_id", ag_str_of(client_id));
        ag_url_add_param(form, "client_secret", secret);
    }
    asked.form = ag_buf_str(form);
    return wait_and_ask(provider, &asked, err);
}

json_object *ag_provider_user_info(ag_provider *provider, const ag_endpoints *endpoints, ag_str access_token,
                                   ag_arena *arena, ag_error *err)
{
    provider_request asked = {"the provider's UserInfo endpoint", endpoints->user_info,
                              ag_arena_printf(arena, "Bearer %.*s", AG_FMT(access_token))};
    return wait_and_ask(provider, &asked, err);
}
