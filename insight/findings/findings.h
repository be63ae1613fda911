/* Finds where an application's time went. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/finding.h"

/* Also traces the critical path, unless `path` is NULL. */
ag_findings ag_read_findings(const ag_app_reader *app, ag_critical_path *path);
