/* Hadoop's settings, from Spark's and from Hadoop's files. It notes which of them the storage reads, so what is said
 * about their effect cannot differ from the code. */
#pragma once

#include "cli/options/option.h"

/* Reads the files, and hands all the settings to the storage. Spark's must last as long as the process. */
void ag_storage_settings_apply(ag_properties *spark_settings, int64_t max_connections, ag_arena *arena);

/* The value of a command's --shared-store, or NULL. */
const char *ag_shared_store_of(const ag_invocation *invocation);

typedef struct {
    const ag_property *setting;
    const char *why_ignored; /* NULL if it is read. */
    bool is_serious;         /* It is ignored, and is about who we are or how data is protected. */
} ag_storage_setting;

typedef struct {
    ag_storage_setting *items;
    size_t count;
    size_t others; /* So many settings in Hadoop's files are left out: they are for servers, or for other storage. */
} ag_storage_settings;

/* Judges each setting, for the log directories and the shared store of this command line. */
ag_storage_settings ag_storage_settings_judge(const ag_invocation *invocation);
