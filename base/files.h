/* Helpers for the directories that afterglow itself writes. Event logs are read through source/ instead. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

/* Makes a directory and its parents, for the user alone: stores hold secrets. */
bool ag_make_directory(const char *path, ag_error *err);
void ag_remove_tree(const char *path);
int64_t ag_directory_size(const char *path); /* It counts bytes on disk, without subdirectories. */
bool ag_sync_directory(const char *path, ag_error *err);

/* Whether the path still names the open file: another process may have removed or replaced it. */
bool ag_is_file_at(int fd, const char *path);

/* A file's identity survives a rename. `birth` is in nanoseconds, or 0 if the file system does not keep it. */
typedef struct {
    int64_t inode, birth;
} ag_file_identity;

ag_file_identity ag_file_identity_of(const char *path); /* It is zero on failure. */

bool ag_path_is_within(const char *path, const char *directory); /* Both paths must be canonical. */

bool ag_write_all(int fd, ag_str bytes); /* It sets errno on failure. */
bool ag_read_file(const char *path, ag_buf *content, ag_error *err);

/* Replaces a file atomically and durably. */
bool ag_replace_file(const char *path, ag_str content, ag_error *err);
