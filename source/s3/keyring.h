/* Keeps a bucket's keys fresh. Any thread may call these. */
#pragma once

#include "source/s3/keys.h"

typedef struct ag_keyring ag_keyring;

ag_keyring *ag_keyring_new(const ag_s3_settings *settings); /* Both last as long as the process. */

/* Copies the keys into the arena. The caller that finds them due renews them, and others go on with the old ones. */
bool ag_keyring_keys(ag_keyring *ring, ag_arena *arena, ag_s3_keys *keys, ag_error *err);

/* The service has refused these keys. Returns whether there are others by now. */
bool ag_keyring_replace(ag_keyring *ring, const ag_s3_keys *refused);

/* How long after a renewal, or a failed one, the next is due for keys that have `left` to live. In milliseconds. */
int64_t ag_keys_renewal_wait(int64_t left, bool has_failed);
