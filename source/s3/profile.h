/* A profile in the shared credentials and config files of AWS's tools. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *name;
    const char *credentials_file, *config_file;
    ag_str credentials, config; /* The content is absent if the file does not exist. */
} ag_profile;

/* The one that AWS_PROFILE names, or "default", in the arena. Files that do not exist are no failure. */
bool ag_profile_load(ag_profile *profile, ag_arena *arena, ag_error *err);

bool ag_profile_exists(const ag_profile *profile);

/* In the arena; NULL if it is not set, or empty. The credentials file goes before the config file. */
const char *ag_profile_value(const ag_profile *profile, const char *key, ag_arena *arena);
