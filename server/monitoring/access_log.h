/* A line for each request. A thread of its own writes them, so that a slow disk or pipe holds up no reply. */
#pragma once

#include "base/error.h"
#include "server/monitoring/log_entry.h"

typedef struct ag_access_log ag_access_log;

/* Appends to the file; "-" is standard error. The path outlives it. NULL on failure. */
ag_access_log *ag_access_log_open(const char *path, ag_error *err);
void ag_access_log_close(ag_access_log *log); /* writes what is left; accepts NULL */

/* For after the file has been rotated. */
bool ag_access_log_reopen(ag_access_log *log, ag_error *err);

void ag_access_log_add(ag_access_log *log, const ag_log_entry *visit);
int64_t ag_access_log_lost(const ag_access_log *log); /* lines that could not be written, or not fast enough */
