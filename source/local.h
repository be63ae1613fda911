/* source.h for local and mounted directories. */
#pragma once

#include "source/core/entry.h"

char *ag_local_resolve(const char *location, ag_error *err);
/* It leaves out the entries whose names lack `part`. */
bool ag_local_list(const char *path, ag_str part, ag_source_visit *visit, void *context, ag_error *err);
bool ag_local_stat(const char *path, ag_source_entry *entry, ag_error *err);
int ag_local_open(const char *path, ag_error *err); /* a descriptor, or -1 */
int64_t ag_local_read(int fd, const char *path, int64_t offset, void *bytes, size_t count, ag_error *err);
