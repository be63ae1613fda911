/* A run's queries and stages, reduced to what it takes to recognise and to measure them. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/comparison.h"

/* Parts are matched by these hashes. A hash is 0 if the part lacks what it covers. */
typedef enum {
    AG_TRAIT_SITE,    /* its name, description and stack */
    AG_TRAIT_TITLE,   /* its name and description, without numbers */
    AG_TRAIT_SHAPE,   /* the names of its operators, in order */
    AG_TRAIT_DETAIL,  /* their arguments */
    AG_TRAIT_SOURCES, /* what its scans read */
    AG_TRAIT_FIRST,   /* the first and the last operator of a query's stage */
    AG_TRAIT_LAST,
    AG_TRAITS,
} ag_trait;

typedef struct ag_part ag_part;
struct ag_part {
    int64_t id;
    int64_t attempt, sql_id; /* Only a stage has these. Either may be AG_NONE. */
    const char *status;
    uint64_t traits[AG_TRAITS];
    uint64_t settings;  /* This is a hash of a query's session settings. */
    int64_t partitions; /* This counts the partitions of a stage, or the shuffles of a query. */
    uint64_t shuffles;  /* This is a hash of how a query's shuffles partition their rows. */
    int64_t amounts[AG_QUANTITIES];

    uint64_t scope; /* Only parts with the same scope can match. */
    const ag_part *match;
};

typedef AG_VEC(ag_part) ag_parts; /* They are sorted by id. */

typedef struct {
    ag_parts queries, stages; /* Skipped stages are left out. */
    ag_i64_list failed_job_ids;
    int64_t totals[AG_QUANTITIES];
} ag_run_parts;

ag_run_parts ag_read_parts(const ag_app_reader *app);
void ag_run_parts_free(ag_run_parts *parts);

ag_part *ag_find_part(ag_parts parts, int64_t id); /* Returns NULL if there is none. */
