/* Writes to remote storage. It is apart from source.h, so that code which reads event logs cannot write. */
#pragma once

#include "base/error.h"

/* Makes or replaces the file at a remote path as ag_source_resolve gives it. Nobody sees it until it is whole. */

bool ag_upload_file(const char *path, const char *local_path, ag_error *err);
