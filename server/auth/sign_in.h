/* A browser's way through OpenID Connect's code flow, with PKCE. A worker calls these, and they write the reply.
 *
 * The server keeps nothing between the steps, so each may go to another replica. The browser gets a random cookie, and
 * the flow a signed `state` with an id and the page to return to. The nonce and PKCE's verifier are derived from that
 * cookie and that id. So only the browser that began a flow can finish it, and its tabs can each have one. */
#pragma once

#include "server/auth/provider.h"
#include "server/auth/session.h"

typedef struct {
    const ag_oidc_options *options;
    const ag_token_rules *rules; /* They name the claims for the user and the groups. */
    ag_provider *provider;
    ag_sessions *sessions;
    int64_t session_lifetime;
} ag_sign_in;

/* Where a browser signs in, and then comes back to `target`. The event loop may call it. The caller frees the text. */
char *ag_sign_in_url(const ag_oidc_options *options, ag_str target);

void ag_sign_in_begin(const ag_sign_in *flow, ag_auth_exchange *exchange);
void ag_sign_in_finish(const ag_sign_in *flow, ag_auth_exchange *exchange);

/* Ends the session, and answers with the address at which the browser ends its session at the provider. */
void ag_sign_out(const ag_sign_in *flow, ag_auth_exchange *exchange);
void ag_show_signed_out(const ag_sign_in *flow, ag_auth_exchange *exchange);
