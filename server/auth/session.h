/* Sessions, after a sign-in or a Kerberos ticket. A session is a token that the server has signed, in a cookie, so any
 * replica with the same secret can resume it. Workers call these, except where it says otherwise. */
#pragma once

#include "base/json_tree.h"
#include "server/auth/exchange.h"

enum { AG_MAX_SESSION_SECONDS = 365 * 86400 };

typedef struct {
    const char *secret_file; /* Without one, the secret is that of the data directory. */
    int64_t lifetime;
    ag_str scope;   /* It says how users are identified here. A session of another scope is worth nothing. */
    bool is_secure; /* Browsers reach the server by HTTPS. */
} ag_session_options;

typedef struct ag_sessions ag_sessions;

/* The options outlive it. NULL on failure. It must be started before it is used. */
ag_sessions *ag_sessions_new(const ag_session_options *options, ag_error *err);
void ag_sessions_start(ag_sessions *sessions, const char *data_directory);
void ag_sessions_free(ag_sessions *sessions); /* accepts NULL */

const char *ag_session_cookie_name(const ag_sessions *sessions); /* The event loop may call it. */

/* Has the reply set a session for the request's caller. False if the caller's groups do not fit into cookies. */
bool ag_session_begin(ag_sessions *sessions, ag_auth_exchange *exchange, int64_t max_lifetime, bool allows_sign_out);

/* Sets the caller's user or problem, if the request has a session's cookie. */
void ag_session_resume(ag_sessions *sessions, ag_auth_exchange *exchange);

/* Has the browser drop the request's session, which is refused from now on. */
void ag_session_end(ag_sessions *sessions, ag_auth_exchange *exchange);

/* The rest is for the steps of a sign-in. What is made for one `purpose` is of no use for another. */

/* The server's other cookies, each known by a suffix. A lifetime of 0 removes one. */
ag_str ag_sessions_cookie(const ag_sessions *sessions, const ag_auth_exchange *exchange, const char *suffix);
void ag_sessions_set_cookie(const ag_sessions *sessions, ag_auth_exchange *exchange, const char *suffix, ag_str value,
                            int64_t lifetime);

/* A secret that only the servers can compute from the input, as 64 hex digits in the arena. */
ag_str ag_sessions_derive(ag_sessions *sessions, const char *purpose, ag_str input, ag_arena *arena);

/* Makes a token of the claims, which it takes. Whoever has the token can read them. */
ag_str ag_sessions_sign(ag_sessions *sessions, const char *purpose, json_object *claims, int64_t lifetime,
                        ag_arena *arena);

/* NULL unless the token is such a one and has not expired. The caller releases the claims. */
json_object *ag_sessions_verify(ag_sessions *sessions, const char *purpose, ag_str token, ag_arena *arena);

ag_str ag_random_id(ag_arena *arena); /* 32 hex digits that nobody can guess */
