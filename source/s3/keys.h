/* Finds the keys for a bucket, in the first place that has any. docs/guides/s3.md lists the places. */
#pragma once

#include "source/s3/answers.h"
#include "source/s3/settings.h"

/* In the arena. With `fails_fast`, a service is asked only once. */
bool ag_s3_keys_find(const ag_s3_settings *settings, bool fails_fast, ag_arena *arena, ag_s3_keys *keys, ag_error *err);
