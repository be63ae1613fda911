/* One page of the Blob service's listing. */
#pragma once

#include "base/arena.h"
#include "source/core/entry.h"

typedef struct {
    ag_source_entry *items; /* named by their whole keys; a directory's name ends with a slash unless it is a blob */
    size_t count;
    const char *marker; /* It leads to the next page, or is NULL on the last. Any page may be empty. */
} ag_azure_page;

/* Into the arena. It does no I/O, and fails with AG_IO. */
bool ag_azure_page_parse(ag_str text, ag_arena *arena, ag_azure_page *page, ag_error *err);

/* Fills in a blob's size, time and ETag from their texts, as a listing or the headers have them. */
bool ag_azure_describe(ag_str size, ag_str modified, ag_str etag, ag_source_entry *entry);
