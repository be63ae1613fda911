#pragma once

#include "insight/core/app_reader.h"
#include "schemas/overview.h"

ag_overview ag_read_overview(const ag_app_reader *app); /* Reads every job, stage, execution and task. */
ag_contents ag_read_contents(const ag_app_reader *app); /* Reads only a few records. */
