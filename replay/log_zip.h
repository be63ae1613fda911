/* Streams logs as the zip of Spark's download route: each file unchanged, after an entry for its directory if it has
 * one. A log that is itself in a zip gives its members. A file that has grown since it was listed is cut at that size.
 */
#pragma once

#include "replay/log.h"

/* Takes the next bytes of the zip, and may block. Returning false ends the download. */
typedef bool ag_zip_sink(void *context, ag_str bytes);

/* After a failure, what the sink has received lacks a zip's ending, so that no reader takes it for whole. */
bool ag_logs_zip(const ag_logs *logs, ag_zip_sink *sink, void *context, ag_error *err);
