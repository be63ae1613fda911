/* Verifies and signs JSON Web Tokens in compact form (RFC 7515 and 7519). */
#pragma once

#include "base/json_tree.h"
#include "server/auth/keys.h"
#include "server/core/caller.h"

typedef struct {
    const char *issuer, *audience;         /* may be NULL */
    const char *user_claim, *groups_claim; /* a claim's name, or else a path with dots into nested claims */
    bool is_lenient; /* as Spark's JWSFilter is: the token need not name a user, and any audience will do */
} ag_token_rules;

/* Sets the caller's user and groups, in the arena, and returns NULL. Or else returns what is wrong with the token, in
 * words that quote nothing of it. */
const char *ag_token_verify(ag_str token, const ag_keys *keys, const ag_token_rules *rules, int64_t now,
                            ag_arena *arena, ag_caller *caller);

/* These are its two halves. The first returns the claims, which the caller releases, or NULL with the problem. */
json_object *ag_token_claims(ag_str token, const ag_keys *keys, const ag_token_rules *rules, int64_t now,
                             ag_arena *arena, const char **problem);
const char *ag_token_identify(json_object *claims, const ag_token_rules *rules, ag_arena *arena, ag_caller *caller);

/* Whether a token with this problem, which may be NULL, could pass with other keys. */
bool ag_token_may_need_other_key(const char *problem);

/* The token is signed by HS256, and is in the arena. */
ag_str ag_token_sign(json_object *claims, ag_str secret, ag_arena *arena);
