/* The rows of an SQL statement in every format. */
#pragma once

#include "schemas/result.h"
#include "server/export/export.h"

/* Appends them to `out`, and calls `flush` between rows, which may empty it. False if `flush` says so. */
bool ag_print_result(const ag_result *result, ag_export_format format, ag_json *out, bool (*flush)(void *context),
                     void *context);
