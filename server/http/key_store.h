/* Certificates and private keys, from the files that they are kept in: PEM, PKCS #12 or JKS. Zeroed is empty. */
#pragma once

#include <openssl/x509.h>

#include "base/error.h"

typedef struct {
    STACK_OF(X509) * certificates; /* the key's own comes first */
    EVP_PKEY *key;

    /* Set these before reading. Only JKS tells a key's chain from trusted certificates, or has a second password. */
    bool is_for_trust;
    const char *key_password;
} ag_key_store;

/* Adds what the file has, which may be nothing. The password may be NULL. */
bool ag_key_store_read(ag_key_store *store, const char *path, const char *password, ag_error *err);
void ag_key_store_free(ag_key_store *store);

/* Like ag_fail, with OpenSSL's reason after the text, which is "what path". */
bool ag_fail_openssl(ag_error *err, const char *what, const char *path);
