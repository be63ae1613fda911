/* The ways in which kinds of storage differ, for callers that must adapt to them. Nothing here sends a request. */
#pragma once

#include "source/source.h"

typedef struct {
    /* It is mounted: it has links and inodes, and a directory's time changes when its entries do. */
    bool is_file_system;
    /* Every call waits for the network, and may be billed. */
    bool has_costly_requests;
    /* A failure is usually temporary, and says nothing about the file. */
    bool has_outages;
} ag_source_traits;

ag_source_traits ag_source_traits_of(const char *path);

/* Whether what is written to a file shows only once the file is closed, as on an object store. */
bool ag_source_hides_open_files(const char *path);

/* Turns AG_IO into AG_UNAVAILABLE if the path's storage has outages. */
void ag_source_classify_error(const char *path, ag_error *err);

/* Returns a URL from its colon on, since s3: and s3a: name the same place. A local path is returned whole. */
const char *ag_source_without_scheme(const char *path);
