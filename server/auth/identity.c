#include "server/auth/identity.h"

#include <pthread.h>

#include <event2/http.h>

#include "base/base64.h"
#include "base/clock.h"
#include "base/files.h"
#include "server/auth/headers.h"

struct ag_identity {
    const ag_identity_options *options;
    pthread_rwlock_t lock; /* Guards the keys. */
    ag_keys keys;
};

static bool add_secret_line(ag_keys *keys, ag_str content, const char *origin, ag_error *err)
{
    content.len -= ag_str_ends(content, "\r\n") ? 2 : ag_str_ends(content, "\n");
    return ag_keys_add_secret(keys, content, origin, err);
}

static bool add_file(ag_keys *keys, const char *path, bool (*add)(ag_keys *, ag_str, const char *, ag_error *),
                     ag_error *err)
{
    ag_buf content = {0};
    bool is_added = !path || (ag_read_file(path, &content, err) && add(keys, ag_buf_str(&content), path, err));
    ag_buf_free(&content);
    return is_added;
}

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
    bool is_read = add_file(&keys, options->secret_file, add_secret_line, err) &&
                   add_file(&keys, options->keys_file, ag_keys_add_public, err) &&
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
    if (ag_identity_reload(identity, err))
        return identity;
    free(identity);
    return NULL;
}

void ag_identity_free(ag_identity *identity)
{
    if (identity)
        ag_keys_free(&identity->keys);
    free(identity);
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
    return !options->cookie && !options->user_header;
}

static ag_str token_in(ag_str authorization, ag_arena *arena)
{
    ag_str scheme = AG_NO_STR, name;
    ag_str_split(&authorization, ' ', &scheme);
    if (ag_str_is_nocase(scheme, "Bearer"))
        return ag_str_trim(authorization);
    if (!ag_str_is_nocase(scheme, "Basic"))
        return AG_NO_STR;
    ag_str password = ag_base64_decode(ag_str_trim(authorization), arena);
    ag_str_split(&password, ':', &name);
    return ag_str_trim(password);
}

ag_str ag_identity_read(const ag_identity *identity, struct evhttp_request *request, ag_arena *arena, ag_caller *caller)
{
    const ag_identity_options *options = identity->options;
    if (options->user_header && read_proxy_headers(options, request, arena, caller))
        return AG_NO_STR;
    if (!ag_takes_tokens(options) || is_repeated(request, "Authorization", arena, caller))
        return AG_NO_STR;
    ag_str token = token_in(ag_header(request, "Authorization"), arena);
    if (!token.len && options->cookie)
        token = ag_cookie(request, options->cookie);
    if (token.len)
        return ag_arena_str(arena, token);
    caller->problem = asks_browsers(options)
                          ? AG_STR("The request has no bearer token. A browser can give one as the password.")
                          : AG_STR("The request has no bearer token.");
    return AG_NO_STR;
}

void ag_identity_verify(ag_identity *identity, ag_str token, ag_arena *arena, ag_caller *caller)
{
    pthread_rwlock_rdlock(&identity->lock);
    const char *problem = ag_token_verify(token, &identity->keys, &identity->options->rules, ag_now(), arena, caller);
    pthread_rwlock_unlock(&identity->lock);
    caller->problem = ag_str_of(problem);
}

void ag_identity_challenge(const ag_identity *identity, struct evhttp_request *request)
{
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    if (!ag_takes_tokens(identity->options))
        return;
    evhttp_add_header(headers, "WWW-Authenticate", "Bearer realm=\"afterglow\"");
    if (asks_browsers(identity->options))
        evhttp_add_header(headers, "WWW-Authenticate", "Basic realm=\"afterglow: your token is the password\"");
}
