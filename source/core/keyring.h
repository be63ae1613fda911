/* Keeps the credentials of a bucket or an account fresh. Any thread may call these. */
#pragma once

#include "source/core/issuer.h"

typedef struct ag_keyring ag_keyring;

/* Looks for credentials, and fills in the zeroed *found. To find none is no failure. */
typedef bool ag_credential_finder(const void *context, const ag_credential_search *search, ag_credentials *found,
                                  ag_error *err);

/* The keyring and all that it is given last as long as the process. Messages name the owner: "the bucket logs". */
ag_keyring *ag_keyring_new(ag_credential_finder *find, const void *context, const ag_client_request *defaults,
                           const char *owner);

/* Copies the keys into the arena. The caller that finds them due renews them, and others go on with the old ones. */
bool ag_keyring_keys(ag_keyring *ring, ag_arena *arena, ag_credentials *keys, ag_error *err);

/* The service has refused these keys. Returns whether there are others by now. */
bool ag_keyring_replace(ag_keyring *ring, const ag_credentials *refused);

/* How long after a renewal, or a failed one, the next is due for keys that have `left` to live. In milliseconds. */
int64_t ag_keys_renewal_wait(int64_t left, bool has_failed);
