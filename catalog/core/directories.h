/* Names and locks for the directories of stores and savepoints, which several processes share. */
#pragma once

#include "base/str.h"
#include "catalog/core/options.h"

/* An application's id with unsafe characters replaced, a dot, and a hash. Savepoints depend on this form. */
typedef struct {
    char text[96];
} ag_directory_name;

ag_directory_name ag_directory_name_of(ag_str app_id, uint64_t hash);
bool ag_is_directory_name(const char *text);

/* Returns the descriptor that holds the flock, or -1 with errno set: ENOENT also if the directory has just moved. */
int ag_lock_directory(const char *path, int how);

/* Returns false, and leaves the directory, if any process has locked it. */
bool ag_remove_unless_locked(const char *path);

/* Gives the place in `savepoint_homes` of the home that belongs to a log's directory. */
size_t ag_home_of_log(const ag_catalog_options *options, const char *path);
