/* The files of the web UI, which embed.cmake turns into C. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name;
    const char *etag; /* weak, because it stands for both forms */
    ag_str plain, gzipped;
} ag_asset;

extern const ag_asset ag_assets[]; /* ends with a zeroed row, which is the only one if the UI was left out */
