/* Files and directories, as every kind of storage describes them. */
#pragma once

#include "base/error.h"
#include "base/str.h"

enum { AG_ETAG_SIZE = 96 };

typedef struct ag_source_entry ag_source_entry;
struct ag_source_entry {
    const char *name; /* within its directory */
    bool is_directory;
    int64_t size;
    int64_t modified;        /* nanoseconds since 1970; 0 for a directory that has no time */
    char etag[AG_ETAG_SIZE]; /* without quotes; "" where there are none */
    struct {
        ag_source_entry *items;
        size_t count;
    } children; /* of a directory, if the listing has brought them along */
};

typedef void ag_source_visit(const ag_source_entry *entry, void *context); /* the entry lasts for the call */

/* A file as it was listed. */
typedef struct {
    const char *path;
    int64_t size, modified;
    const char *etag; /* may be NULL */
    bool may_grow;    /* its writer still has it open */
} ag_source_version;

bool ag_source_is_remote(const char *location);
