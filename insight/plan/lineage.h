/* Tells what each query read and wrote as OpenLineage events. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/lineage.h"

/* A query is a run of its own, whose id is the same whenever it is asked for. */
ag_lineage_event_list ag_lineage_of_run(const ag_app_reader *app, ag_str space);
