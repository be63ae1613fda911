/* A store's directory as one object, for the shared store.
 *
 *   a line           "afterglow store 1"
 *   a line           the key that it is published under
 *   for each file    a line "NAME SIZE", then that many bytes
 *   an empty line
 *   32 bytes         the SHA-256 of everything before them
 *
 * A name has letters, digits, dots and hyphens only, and does not begin with a dot. */
#pragma once

#include "base/error.h"
#include "base/str.h"

/* Writes the files of an open directory to `out`, but for the one named `left_out`. */
bool ag_bundle_write(int directory, const char *left_out, const char *key, int out, ag_error *err);

/* These get a bundle's files before its checksum is known: nothing is to be believed until ag_unbundler_end. */
typedef struct {
    bool (*begin_file)(void *context, const char *name, ag_error *err);
    bool (*add_bytes)(void *context, ag_str bytes, ag_error *err);
    void *context;
} ag_bundle_sink;

typedef struct ag_unbundler ag_unbundler;

/* Reads a bundle of `size` bytes, in pieces of any length. It does no I/O. The key outlives it. */
ag_unbundler *ag_unbundler_new(const char *key, int64_t size, ag_bundle_sink sink);
void ag_unbundler_free(ag_unbundler *unbundler);

/* Both fail with AG_CORRUPT, or with the error of the sink. */
bool ag_unbundler_add(ag_unbundler *unbundler, ag_str bytes, ag_error *err);
bool ag_unbundler_end(ag_unbundler *unbundler, ag_error *err);
