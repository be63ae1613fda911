/* Who a request is from. The first of these that it has decides: a header that a trusted proxy has set, a signed token
 * or a Kerberos ticket, and a session's cookie. */
#pragma once

#include "server/auth/network.h"
#include "server/auth/provider.h"
#include "server/auth/session.h"
#include "server/auth/spnego.h"

struct evhttp_request;

typedef struct {
    const char *user_header, *groups_header;
    struct {
        ag_network *items;
        size_t count;
    } proxies;

    const char *secret_file, *keys_file, *cookie;
    const char *filter_secret; /* JWSFilter's, in base64url */
    ag_token_rules rules;

    ag_oidc_options oidc;
    ag_spnego_options spnego;
    ag_session_options sessions;
} ag_identity_options;

typedef struct ag_identity ag_identity;

static inline bool ag_has_own_keys(const ag_identity_options *options)
{
    return options->secret_file || options->keys_file || options->filter_secret;
}

/* A provider issues tokens for other services too, so it takes an audience to accept any of them. */
static inline bool ag_takes_tokens(const ag_identity_options *options)
{
    return ag_has_own_keys(options) || (options->oidc.issuer && options->rules.audience);
}

static inline bool ag_has_sessions(const ag_identity_options *options)
{
    return options->oidc.client_id || options->spnego.keytab;
}

static inline bool ag_identifies_users(const ag_identity_options *options)
{
    return options->user_header || ag_takes_tokens(options) || ag_has_sessions(options);
}

/* Reads the keys. The options outlive it. NULL on failure. It must be started before the first request. */
ag_identity *ag_identity_new(const ag_identity_options *options, ag_error *err);
void ag_identity_start(ag_identity *identity, const char *data_directory);
void ag_identity_free(ag_identity *identity); /* accepts NULL */

/* Reads the keys again. After a failure the old ones go on. */
bool ag_identity_reload(ag_identity *identity, ag_error *err);

/* These never wait, and are for the event loop. */

/* Which of this server's routes for signing in and out the path is, and that route's own name for it. */
ag_auth_route ag_identity_route(const ag_identity *identity, ag_str path, const char **name);

/* Where a browser must first go to sign in, or NULL if it need not or cannot. The caller frees the text. */
char *ag_identity_sign_in_url(const ag_identity *identity, struct evhttp_request *request, ag_str target);

/* Fills in the caller from a proxy's headers, or else copies the credentials that are still to be checked. The caller's
 * address is set already. */
void ag_identity_read(const ag_identity *identity, struct evhttp_request *request, ag_auth_exchange *exchange);

/* Adds the WWW-Authenticate headers of a 401. */
void ag_identity_challenge(const ag_identity *identity, struct evhttp_request *request);

/* This may wait, so a worker calls it. It checks the credentials, and returns true if it has also written the reply:
 * for one of its own routes, or because it cannot tell now who asks. */
bool ag_identity_run(ag_identity *identity, ag_auth_exchange *exchange);
