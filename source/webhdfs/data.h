/* A file's bytes, which a name node has a data node send or take. Any thread may call these. */
#pragma once

#include "source/core/backend.h"

/* As ag_backend's `read`. It also reaches the bytes of an open file that the name node has not heard of. */
bool ag_hdfs_read(const ag_object *file, int64_t offset, int64_t count, ag_buf *bytes, ag_error *err);

/* The length that can be read now, which is known to be at least `least`. */
bool ag_hdfs_measure(const ag_object *file, int64_t least, int64_t *size, ag_error *err);

/* Makes or replaces a file in place, with the directories above it. */
bool ag_hdfs_create(const ag_object *file, const ag_payload *content, ag_error *err);
