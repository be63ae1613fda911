/* Lists and reads the places where logs are kept. Nothing here can write. Any thread may call these. */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef struct {
    const char *name; /* within its directory */
    bool is_directory;
    int64_t size;
    int64_t modified; /* nanoseconds since 1970 */
} ag_source_entry;

/* The canonical path for a path or file: URL as a user gives it. The caller frees it. NULL on failure. */
char *ag_source_resolve(const char *location, ag_error *err);

/* Calls `visit` for each file and directory inside, in no order. The entry lasts for the call. */
bool ag_source_list(const char *path, void (*visit)(const ag_source_entry *, void *), void *context, ag_error *err);
bool ag_source_stat(const char *path, ag_source_entry *entry, ag_error *err);

typedef struct ag_source_file ag_source_file;

ag_source_file *ag_source_open(const char *path, ag_error *err);
void ag_source_close(ag_source_file *file); /* accepts NULL */

/* Returns how many bytes it read, which is short only at the file's present end, or -1. */
int64_t ag_source_read(ag_source_file *file, int64_t offset, void *bytes, size_t count, ag_error *err);
