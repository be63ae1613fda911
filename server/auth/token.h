/* Verifies a JSON Web Token in compact form (RFC 7515 and 7519). */
#pragma once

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
