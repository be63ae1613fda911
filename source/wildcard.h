/* A remote log directory may have `*` in its path, as in gs://bucket/2026-*-etl/events. It stands for any characters
 * within one name. */
#pragma once

#include "source/source.h"

bool ag_has_wildcard(const char *location);

/* Whether a path is the location or lies below it, or below any directory that the location matches. */
bool ag_location_holds(const char *location, const char *path);

/* ag_source_list_deep or ag_source_list_prefixed. */
typedef bool ag_source_lister(const char *path, const char *prefix, ag_source_visit *visit, void *context,
                              ag_error *err);

/* Takes a directory with its entries as its children, or with the failure to list it. */
typedef void ag_match_visit(const char *path, const ag_source_entry *directory, const ag_error *failure, void *context);

/* Lists each directory that matches, many at once, and visits them on the caller's thread. A directory on the way is
 * visited only if it cannot be listed. */
void ag_list_matches(const char *location, ag_source_lister *list, const char *prefix, ag_match_visit *visit,
                     void *context);
