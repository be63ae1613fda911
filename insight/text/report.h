/* One HTML page about a run, which needs no server, script or other file. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/diagnosis.h"

void ag_print_report(const ag_app_reader *app, const ag_diagnosis *diagnosis, ag_buf *out);
