/* The exit codes that schedulers have reported. They are user data, in the durable journal `reports` beside each
 * directory of savepoints, so that they follow their log directory as savepoints do. Any thread may call these. */
#pragma once

#include "catalog/core/options.h"
#include "schemas/listing.h"

typedef struct ag_reports ag_reports;

ag_reports *ag_reports_new(const ag_catalog_options *options); /* It touches no file yet. */
void ag_reports_free(ag_reports *reports);

/* Reads what any process has added, and returns whether there was anything. */
bool ag_reports_load(ag_reports *reports, bool may_wait);

/* Returns once it is on disk. It takes the place of an earlier report on the same attempt. */
bool ag_reports_add(ag_reports *reports, ag_str log_path, const ag_exit_report *report, ag_error *err);

/* Gives NULL if there is none. A report lasts as long as `reports`. */
const ag_exit_report *ag_reports_find(ag_reports *reports, const ag_log_head *head);
