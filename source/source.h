/* Lists and reads the places where logs are kept. Nothing here can write. Any thread may call these.
 *
 * A path is local, or remote: scheme://authority/key, with nothing percent-encoded. Remote calls wait for the network,
 * and for retries. They fail with AG_NOT_FOUND only if the service says so, and with AG_IO in an outage. */
#pragma once

#include "base/arena.h"
#include "source/core/entry.h"

/* The canonical path for a path or URL as a user gives it. The caller frees it. NULL on failure. It sends no request,
 * so a remote path need not exist. */
char *ag_source_resolve(const char *location, ag_error *err);

/* As Hadoop reads a path in a setting: one without a scheme is on the file system that fs.defaultFS names. The result
 * may be in the arena. NULL on failure. */
const char *ag_source_qualify(const char *location, ag_arena *arena, ag_error *err);

/* Calls `visit` for each file and directory inside, in no order. */
bool ag_source_list(const char *path, ag_source_visit *visit, void *context, ag_error *err);

/* The same, but directories whose names begin with `prefix` come with all that is below them, where that takes one
 * flat listing instead of a request for each. */
bool ag_source_list_deep(const char *path, const char *prefix, ag_source_visit *visit, void *context, ag_error *err);

/* Lists only the entries whose names begin with `prefix`. Where the storage can, it does not send the others. */
bool ag_source_list_prefixed(const char *path, const char *prefix, ag_source_visit *visit, void *context,
                             ag_error *err);

/* Lists only the entries with `part` in their names, which spares a look at each of the others. The path must be local.
 */
bool ag_source_list_named(const char *path, ag_str part, ag_source_visit *visit, void *context, ag_error *err);

bool ag_source_stat(const char *path, ag_source_entry *entry, ag_error *err);

typedef struct ag_source_file ag_source_file; /* for one thread at a time */

/* A local file is read as it is at each moment. A remote one is read in one version, the present one or that given,
 * and a read fails with AG_NOT_FOUND once that version has gone. */
ag_source_file *ag_source_open(const char *path, ag_error *err);
ag_source_file *ag_source_open_version(const ag_source_version *version, ag_error *err);
void ag_source_close(ag_source_file *file); /* It accepts NULL. */

/* Returns how many bytes it read, which is short only at the file's present end, or -1. Reading a remote file in order
 * makes it fetch further ranges ahead, in parallel. */
int64_t ag_source_read(ag_source_file *file, int64_t offset, void *bytes, size_t count, ag_error *err);

/* Begins to fetch up to `count` bytes of a remote file that is about to be read from `offset`. It does not wait. */
void ag_source_prefetch(const ag_source_version *version, int64_t offset, int64_t count);
