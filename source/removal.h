/* Deletes, on any kind of storage. It is apart from source.h, so that only the cleaner can delete a log.
 * Paths are as ag_source_resolve gives them. What is already gone is no failure. Any thread may call these. */
#pragma once

#include "base/error.h"

/* A link is removed itself, and not what it leads to. */
bool ag_remove_file(const char *path, ag_error *err);

/* On an object store, this removes the object that marks the directory, if there is one. It fails with AG_CONFLICT, and
 * removes nothing, if the path is a file or a link, or holds anything. */
bool ag_remove_empty_directory(const char *path, ag_error *err);
