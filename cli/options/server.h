/* The options of a command that asks a server. They are global, as the common ones are. */
#pragma once

#include "cli/options/option.h"

typedef struct {
    const char *url, *token_file;
    int64_t wait;
} ag_server_options;

extern ag_server_options ag_asked_server;
extern const ag_option ag_server_option_rows[], ag_wait_option_rows[];
