/* The table of remote backends, by URL scheme. */
#pragma once

#include "source/core/backend.h"

/* Finds the backend of a remote path, and fills in the object's service and key. Returns NULL on failure. */
const ag_backend *ag_backend_of(const char *path, ag_object *object, ag_error *err);

void ag_backends_disconnect(void); /* Nothing else may be using them. */
