/* Accepts Kerberos tickets by SPNEGO (RFC 4559), as Hadoop's AuthenticationFilter does. It never asks the KDC. */
#pragma once

#include "server/auth/exchange.h"

typedef struct {
    const char *keytab;    /* Without one, SPNEGO is off. */
    const char *principal; /* With * or _HOST, it is any HTTP/ principal in the keytab. */
    const char *name_rules;
    bool has_mit_rules;
} ag_spnego_options;

typedef struct ag_spnego ag_spnego;

/* Checks that the keytab has the principal. The options outlive it. NULL on failure. */
ag_spnego *ag_spnego_new(const ag_spnego_options *options, ag_error *err);
void ag_spnego_free(ag_spnego *spnego); /* accepts NULL */

/* Sets the caller's user or problem from the exchange's ticket. Returns for how many milliseconds the ticket is still
 * good, or 0 if it is refused. It reads the keytab each time, so a worker calls it. */
int64_t ag_spnego_accept(const ag_spnego *spnego, ag_auth_exchange *exchange);
