/* Deletes the logs that are too old or too many, each once its summary has been kept. */
#pragma once

#include "catalog/cache/store_dir.h"
#include "catalog/listing/listing.h"
#include "schemas/kept.h"

typedef void ag_cleaning_callback(void *context, const ag_cleaned_log *log);

/* Makes one pass by the listing's retention, and reports each log that it finds expired. Unless that `deletes`, it
 * changes nothing. It needs a deep stack. It fails only if it cannot begin: with AG_CONFLICT if another is at work. */
bool ag_clean(ag_listing *listing, ag_store_dir *dir, ag_cleaning_callback *report, void *context, ag_error *err);

/* A server's cleaner, which makes its passes in the background. */
typedef struct ag_cleaner ag_cleaner;

ag_cleaner *ag_cleaner_new(ag_listing *listing, ag_store_dir *dir, ag_error *err);
void ag_cleaner_schedule(ag_cleaner *cleaner); /* Call it after each whole scan. It starts a pass if one is due. */
void ag_cleaner_free(ag_cleaner *cleaner);     /* Call ag_store_dir_cancel first. It accepts NULL. */
