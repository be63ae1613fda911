/* Java's own format for key stores, JKS. */
#pragma once

#include <openssl/x509.h>

#include "base/error.h"
#include "base/str.h"

typedef struct {
    ag_str content;
    const char *path, *password, *key_password;
} ag_jks;

bool ag_is_jks(ag_str content);

/* Adds the chain of the first key, and sets *key unless that is set. Without `key`, it adds each certificate that Java
 * would trust instead. */
bool ag_jks_parse(const ag_jks *file, STACK_OF(X509) * certificates, EVP_PKEY **key, ag_error *err);
