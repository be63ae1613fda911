/* Walks the members of a zip, in the order of their places in the file. */
#pragma once

#include <locale.h>

#include "source/source.h"

typedef struct ag_unzip ag_unzip;

typedef struct {
    const char *name; /* NULL if it is no regular file; lasts until the next member */
    int64_t size;     /* -1 if only reading it tells */
    int64_t offset;   /* The member's data starts here. */
} ag_zip_member;

ag_unzip *ag_unzip_open(const ag_source_version *version, ag_error *err);

/* Begins at the member with that offset, without the cost of the zip's directory. */
ag_unzip *ag_unzip_open_at(const ag_source_version *version, int64_t offset, ag_error *err);
void ag_unzip_close(ag_unzip *zip); /* It accepts NULL. */

/* False at the end, with AG_OK in *err. Here and below, a fault in the zip itself is AG_CORRUPT. */
bool ag_unzip_next(ag_unzip *zip, ag_zip_member *member, ag_error *err);

/* Reads on in the present member. Returns how many bytes it read, 0 at the member's end, or -1. */
int64_t ag_unzip_read(ag_unzip *zip, void *bytes, size_t count, ag_error *err);

/* libarchive converts names by the thread's locale. This makes that UTF-8, and returns what to give uselocale after. */
locale_t ag_use_utf8_locale(void);
