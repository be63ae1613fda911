/* Finds the keys for a bucket, in the first place that has any. docs/storage.md lists the places. */
#pragma once

#include "source/s3/settings.h"

typedef struct {
    const char *id; /* NULL: there are none, and requests go unsigned */
    const char *secret, *token;
    const char *origin; /* for messages: "the environment" */
    int64_t expires;    /* 0: not known to */
} ag_s3_keys;

/* In the arena. With `is_brief`, a service is asked only once. */
bool ag_s3_keys_find(const ag_s3_settings *settings, bool is_brief, ag_arena *arena, ag_s3_keys *keys, ag_error *err);
