/* The keys that tokens may be signed with. Zeroed is empty. Errors begin with `origin`, and never quote a key. */
#pragma once

#include <openssl/types.h>

#include "base/arena.h"
#include "base/error.h"

/* A key's kind decides which algorithms it verifies, so that a token cannot have a public key taken for a secret. */
typedef enum { AG_KEY_SECRET, AG_KEY_RSA, AG_KEY_P256, AG_KEY_P384, AG_KEY_P521, AG_KEY_ED25519 } ag_key_kind;

typedef struct {
    ag_key_kind kind;
    ag_str secret;
    EVP_PKEY *public_key;
    ag_str id, algorithm;  /* present if a key set states them */
    bool allows_no_expiry; /* As in Spark, tokens for JWSFilter's secret need not expire. */
} ag_token_key;

typedef struct {
    ag_token_key *items;
    size_t count;
    ag_arena arena;
} ag_keys;

bool ag_keys_add_secret(ag_keys *keys, ag_str secret, const char *origin, ag_error *err);
bool ag_keys_add_secret_file(ag_keys *keys, const char *path, ag_error *err); /* It drops a final line break. */

/* PEM public keys and certificates, or a JSON Web Key Set, whose keys for other purposes are passed over. */
bool ag_keys_add_public(ag_keys *keys, ag_str content, const char *origin, ag_error *err);
bool ag_keys_add_public_file(ag_keys *keys, const char *path, ag_error *err);

void ag_keys_free(ag_keys *keys);
