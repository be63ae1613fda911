/* The server's side of TLS. */
#pragma once

#include <openssl/types.h>

#include "base/error.h"

/* All may be NULL, and without a certificate there is no TLS. */
typedef struct {
    const char *certificate, *key, *password; /* the key may be in the certificate's file */
    const char *key_password;                 /* that of a key in JKS, if it has its own */
    const char *client_authorities, *authorities_password;
    const char *protocol; /* TLSv1.3 rules out 1.2; older ones are always out */
    const char *ciphers;  /* comma-separated, by their names in the RFCs, as Java has them */
} ag_tls_options;

/* Reads the files. NULL on failure. */
SSL_CTX *ag_tls_context(const ag_tls_options *options, ag_error *err);
