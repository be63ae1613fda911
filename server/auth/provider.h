/* An OpenID provider: its discovery document, its keys and its endpoints. It is first asked when a request needs it, so
 * the server starts without it. Workers call these, and wait for the network.
 *
 * They fail with AG_UNAVAILABLE if the provider cannot be used now, and with AG_BAD_REQUEST if it, or a token, is
 * refused. */
#pragma once

#include "server/auth/token.h"

typedef struct {
    const char *issuer;             /* Without one, OpenID Connect is off. */
    const char *client_id;          /* Without one, only bearer tokens are taken. */
    const char *client_secret_file; /* It is NULL for a public client. */
    const char *scopes, *ca_file;
    ag_str public_url;
} ag_oidc_options;

typedef struct ag_provider ag_provider;

/* Whether secrets may be sent there: by HTTPS, or within this machine. It can also stand in a header as it is. */
bool ag_is_safe_url(const char *url);

/* The options outlive it. NULL on failure. */
ag_provider *ag_provider_new(const ag_oidc_options *options, ag_error *err);
void ag_provider_free(ag_provider *provider); /* accepts NULL */

typedef struct {
    ag_str authorization, token;
    ag_str user_info, end_session; /* These may be absent. */
    bool wants_secret_in_form;
} ag_endpoints;

bool ag_provider_endpoints(ag_provider *provider, ag_arena *arena, ag_endpoints *endpoints, ag_error *err);

/* The rest return NULL on failure. The caller releases what they return. */

/* The claims of a token that the provider has issued for this audience. A token whose key is unknown has the keys
 * fetched again: at once if it `is_from_provider`, and otherwise not too often. */
json_object *ag_provider_verify(ag_provider *provider, ag_str token, const char *audience, bool is_from_provider,
                                ag_arena *arena, ag_error *err);

/* Posts the form, with the client's credentials, to the token endpoint. */
json_object *ag_provider_redeem(ag_provider *provider, const ag_endpoints *endpoints, ag_buf *form, ag_arena *arena,
                                ag_error *err);

json_object *ag_provider_user_info(ag_provider *provider, const ag_endpoints *endpoints, ag_str access_token,
                                   ag_arena *arena, ag_error *err);
