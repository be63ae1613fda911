/* Streams logs as the zip of Spark's download route: each file unchanged, after an entry for its directory if it has
 * one. A log that is itself in a zip gives its members. A file that has grown since it was listed is cut at that size.
 */
#pragma once

#include "replay/log.h"

/* Takes the next bytes of the zip, and may block. Returning false ends the download. */
typedef bool ag_zip_sink(void *context, ag_str bytes);

/* Writes the zip a step at a time. Unless it reaches its end, what the sink has received lacks a zip's ending, so that
 * no reader takes it for whole. What the logs point to must outlive it. */
typedef struct ag_log_zip ag_log_zip;

ag_log_zip *ag_log_zip_open(ag_logs logs, ag_zip_sink *sink, void *context, ag_error *err); /* NULL on failure */
bool ag_log_zip_step(ag_log_zip *zip, ag_error *err); /* writes one header, or up to 64 KiB of a file, or the ending */
bool ag_log_zip_is_done(const ag_log_zip *zip);
void ag_log_zip_close(ag_log_zip *zip); /* It accepts NULL. */

/* Takes all the steps at once. */
bool ag_logs_zip(const ag_logs *logs, ag_zip_sink *sink, void *context, ag_error *err);
