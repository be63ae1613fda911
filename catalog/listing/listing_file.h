/* A listing's journal as a file, whichever process and version wrote it. */
#pragma once

#include "catalog/core/journal.h"

/* The journal STORE/listings/NAME in the format that it has, which never waits for its lock. NULL if there is none. */
ag_journal *ag_listing_file_open(const char *store_directory, const char *name,
                                 bool (*on_record)(void *context, size_t number, ag_str record), void *context);
