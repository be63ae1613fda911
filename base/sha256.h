/* SHA-256, of one text or of many pieces. */
#pragma once

#include "base/str.h"

enum { AG_SHA256_SIZE = 32 };

typedef struct {
    unsigned char bytes[AG_SHA256_SIZE];
} ag_sha256;

typedef struct {
    char text[2 * AG_SHA256_SIZE + 1];
} ag_sha256_hex;

typedef struct {
    char text[(AG_SHA256_SIZE + 2) / 3 * 4 + 1];
} ag_sha256_base64;

ag_sha256 ag_sha256_of(ag_str bytes);
ag_sha256 ag_hmac_sha256(ag_str key, ag_str bytes);
ag_sha256_hex ag_sha256_in_hex(ag_sha256 hash);
ag_sha256_base64 ag_sha256_in_base64(ag_sha256 hash);

typedef struct evp_md_ctx_st ag_hasher;

ag_hasher *ag_hasher_new(void);
void ag_hasher_add(ag_hasher *hasher, ag_str bytes);
ag_sha256 ag_hasher_end(ag_hasher *hasher); /* Call it once, then free the hasher. */
void ag_hasher_free(ag_hasher *hasher);
