/* Turns a flat listing of keys into directories. */
#pragma once

#include "source/core/backend.h"

/* ag_source_list_deep for flat storage. It holds one subdirectory's tree at a time. */
bool ag_list_as_tree(const ag_backend *backend, const ag_object *directory, const char *prefix, ag_source_visit *visit,
                     void *context, ag_error *err);

/* ag_source_list_prefixed for flat storage. */
bool ag_list_prefixed_as_tree(const ag_backend *backend, const ag_object *directory, const char *prefix,
                              ag_source_visit *visit, void *context, ag_error *err);
