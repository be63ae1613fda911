/* The reading half of source.h for remote files. */
#pragma once

#include "source/core/entry.h"

typedef struct ag_remote_file ag_remote_file;

ag_remote_file *ag_remote_file_open(const ag_source_version *version); /* It sends no request. */
void ag_remote_file_close(ag_remote_file *file);
int64_t ag_remote_file_read(ag_remote_file *file, int64_t offset, void *bytes, size_t count, ag_error *err);
void ag_remote_file_prefetch(const ag_source_version *version, int64_t offset, int64_t count);
