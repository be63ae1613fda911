#include "schemas/lineage.h"

AG_DEFINE(facet_origin, "FacetOrigin", AG_FACET_ORIGIN_FIELDS);
AG_DEFINE(statistics_facet, "StatisticsFacet", AG_STATISTICS_FACET_FIELDS);
AG_DEFINE(lineage_dataset, "LineageDataset", AG_LINEAGE_DATASET_FIELDS);
AG_DEFINE(lineage_run, "LineageRun", AG_LINEAGE_RUN_FIELDS);
AG_DEFINE(lineage_job, "LineageJob", AG_LINEAGE_JOB_FIELDS);
AG_DEFINE(lineage_event, "LineageEvent", AG_LINEAGE_EVENT_FIELDS);
