/* Who a request is from: a header that a trusted proxy has set, or else a signed token. */
#pragma once

#include "server/auth/network.h"
#include "server/auth/token.h"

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
} ag_identity_options;

typedef struct ag_identity ag_identity;

static inline bool ag_takes_tokens(const ag_identity_options *options)
{
    return options->secret_file || options->keys_file || options->filter_secret;
}

/* Reads the keys. The options outlive it. NULL on failure. */
ag_identity *ag_identity_new(const ag_identity_options *options, ag_error *err);
void ag_identity_free(ag_identity *identity); /* accepts NULL */

/* Reads the keys again. After a failure the old ones go on. */
bool ag_identity_reload(ag_identity *identity, ag_error *err);

/* This is quick enough for the event loop. It fills in the caller from a proxy's headers, or else returns the token
 * that is still to be verified, if there is one. The caller's address is set already. Texts go into the arena. */
ag_str ag_identity_read(const ag_identity *identity, struct evhttp_request *request, ag_arena *arena,
                        ag_caller *caller);

/* This is slow, so a worker calls it. */
void ag_identity_verify(ag_identity *identity, ag_str token, ag_arena *arena, ag_caller *caller);

/* Adds the WWW-Authenticate headers of a 401. */
void ag_identity_challenge(const ag_identity *identity, struct evhttp_request *request);
