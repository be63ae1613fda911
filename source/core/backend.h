/* What a kind of remote storage provides. A path is scheme://authority/key, and its key is plain text as in Hadoop:
 * nothing in it is percent-encoded, and it neither begins nor ends with a slash. The root's key is "".
 *
 * Any thread may call. AG_NOT_FOUND means that the service says so of this key: the catalog then forgets the log.
 * Every other failure is AG_IO, a missing bucket or a refused key included. Messages begin with `subject`. */
#pragma once

#include "source/core/client.h"
#include "source/core/entry.h"
#include "source/core/settings.h"

typedef struct {
    void *service; /* This is what `connect` returned. */
    const char *key;
    const char *subject; /* "cannot read s3://logs/app-1" */
} ag_object;

typedef struct {
    const char *schemes[5]; /* It ends with NULL. */

    /* Directories are only the beginnings of keys: they have no times, and `list` can go deep. */
    bool is_flat;

    /* Reads all the settings for one scheme and authority, once, and sends no request: `afterglow config` takes any
     * other setting to have no effect. What it returns lasts as long as the process. NULL, with AG_BAD_REQUEST if they
     * make no sense, or AG_IO if a file of theirs cannot be read. */
    void *(*connect)(const char *scheme, const char *authority, ag_error *err);

    /* Visits a directory's entries, page by page. On flat storage, one that does not exist is empty, and there may be
     * a `deep_prefix`: then it visits every file whose key goes on with that after the directory's slash, in the order
     * of the keys, and named by all that follows the slash. Markers of directories are never visited as files. On
     * other storage, a prefix only leaves out the entries whose names do not begin with it. */
    bool (*list)(const ag_object *directory, const char *deep_prefix, ag_source_visit *visit, void *context,
                 ag_error *err);

    /* Fills in all but the name of a zeroed entry, for a file, a directory or the root. */
    bool (*stat)(const ag_object *object, ag_source_entry *entry, ag_error *err);

    /* Sets the empty *bytes to a range, which is short or empty only at the file's end. With an ETag, which has no
     * quotes and may be NULL, it fails with AG_CONFLICT if the file has another by now. */
    bool (*read)(const ag_object *file, const char *etag, int64_t offset, int64_t count, ag_buf *bytes, ag_error *err);

    /* Makes or replaces a file, which nobody sees until it is whole. Only upload.c calls it. */
    bool (*put)(const ag_object *file, const ag_payload *content, ag_error *err);

    /* Deletes a file, or a directory that was found empty. Only removal.c calls it. */
    bool (*remove)(const ag_object *object, bool is_directory, ag_error *err);

    /* It may ask for credentials. The texts go into the arena. */
    ag_storage_description (*describe)(void *service, ag_arena *arena);

    /* Optional: gives back what the service has issued, when the process ends. */
    void (*disconnect)(void *service);
} ag_backend;

/* Whether a name is not empty, and has only letters, digits and that punctuation. */
bool ag_name_has_only(ag_str name, const char *punctuation);

/* Takes an ETag with or without its quotes, or an absent one. False if it is too long or not printable. */
bool ag_entry_set_etag(ag_source_entry *entry, ag_str etag);
