/* Files and directories, as every kind of storage describes them. */
#pragma once

#include "base/error.h"
#include "base/str.h"

enum { AG_ETAG_SIZE = 96 };

typedef struct ag_source_entry ag_source_entry;
struct ag_source_entry {
    const char *name; /* The name has no directory part. */
    bool is_directory;
    int64_t size;
    int64_t modified;        /* nanoseconds since 1970; 0 for a directory that has no time */
    char etag[AG_ETAG_SIZE]; /* without quotes; "" where there are none */
    struct {
        ag_source_entry *items;
        size_t count;
    } children;         /* Only a deep listing fills these in. */
    bool is_unmeasured; /* The file may be open, and then longer and newer than this says. A stat would tell. */
};

typedef void ag_source_visit(const ag_source_entry *entry, void *context); /* The entry lasts for the call. */

/* A file as it was listed. */
typedef struct {
    const char *path;
    int64_t size, modified;
    const char *etag; /* may be NULL */
    bool may_grow;    /* Its writer still has it open. */
} ag_source_version;

/* How a remote storage is reached, in words for its operator. */
typedef struct {
    const char *endpoint;
    const char *identity;    /* NULL if the credentials cannot be had */
    const char *permissions; /* what reading logs takes */
} ag_storage_description;

bool ag_source_is_remote(const char *location);
