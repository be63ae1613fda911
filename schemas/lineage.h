/* OpenLineage's run events, with the facets that an event log can fill in. */
#pragma once

#include "schemas/schema.h"

#define AG_FACET_ORIGIN_FIELDS(X)    \
    X(producer, "_producer", str, 0) \
    X(schema, "_schemaURL", str, 0)
AG_DECLARE(facet_origin, AG_FACET_ORIGIN_FIELDS);

#define AG_STATISTICS_FACET_FIELDS(X)          \
    X(origin, "origin", facet_origin, AG_FLAT) \
    X(rows, "rowCount", i64, AG_OPTIONAL)      \
    X(bytes, "size", i64, AG_OPTIONAL)         \
    X(files, "fileCount", i64, AG_OPTIONAL)
AG_DECLARE(statistics_facet, AG_STATISTICS_FACET_FIELDS);

#define AG_LINEAGE_DATASET_FIELDS(X)                                  \
    X(space, "namespace", str, 0)                                     \
    X(name, "name", str, 0)                                           \
    X(input_facets, "inputFacets", statistics_facet_map, AG_OPTIONAL) \
    X(output_facets, "outputFacets", statistics_facet_map, AG_OPTIONAL)
AG_DECLARE(lineage_dataset, AG_LINEAGE_DATASET_FIELDS);

#define AG_LINEAGE_RUN_FIELDS(X) X(id, "runId", str, 0)
AG_DECLARE(lineage_run, AG_LINEAGE_RUN_FIELDS);

#define AG_LINEAGE_JOB_FIELDS(X)  \
    X(space, "namespace", str, 0) \
    X(name, "name", str, 0)
AG_DECLARE(lineage_job, AG_LINEAGE_JOB_FIELDS);

#define AG_LINEAGE_EVENT_FIELDS(X)               \
    X(type, "eventType", str, 0)                 \
    X(time, "eventTime", iso_time, 0)            \
    X(producer, "producer", str, 0)              \
    X(schema, "schemaURL", str, 0)               \
    X(run, "run", lineage_run, 0)                \
    X(job, "job", lineage_job, 0)                \
    X(inputs, "inputs", lineage_dataset_list, 0) \
    X(outputs, "outputs", lineage_dataset_list, 0)
AG_DECLARE(lineage_event, AG_LINEAGE_EVENT_FIELDS);
