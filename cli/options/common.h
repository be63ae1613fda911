/* The options that every command has. They are global: set before a command runs, and unchanged afterwards. */
#pragma once

#include "cli/options/option.h"
#include "server/core/request.h"
#include "store/executor_logs.h"

typedef struct {
    const char *properties_file;
    ag_words assignments, job_rules, prices, team_labels;
    const char *currency;
    const char *redaction_pattern, *text_redaction_pattern, *log_format;
    ag_log_links log_links;
    int64_t max_connections;
    bool uses_keytab;
    const char *keytab, *principal;
    const char *log_names, *no_scan_patterns; /* Only `config` shows these: log_directories.c reads the settings. */

    ag_properties spark_settings;
    ag_api api; /* A command copies this, and adds its catalog. */
} ag_common_options;

extern ag_common_options ag_common;
extern const ag_option ag_common_option_rows[];

/* Sets up what the options are for, once they all have their values. */
bool ag_common_options_apply(ag_arena *arena, ag_error *err);
