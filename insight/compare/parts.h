/* A run's queries and stages, reduced to what it takes to recognise and to measure them. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/comparison.h"

/* Each is a hash, or 0 if the part has no such thing. */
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
    int64_t attempt, sql_id; /* of a stage; either may be AG_NONE */
    const char *status;
    uint64_t traits[AG_TRAITS];
    uint64_t settings; /* a hash of a query's own */
    int64_t amounts[AG_QUANTITIES];

    /* For pairing. */
    uint64_t scope; /* only parts with the same can be partners */
    const ag_part *partner;
};

typedef AG_VEC(ag_part) ag_parts; /* by id */

typedef struct {
    ag_parts queries, stages; /* the stages that ran */
    ag_i64_list failed_job_ids;
    int64_t totals[AG_QUANTITIES];
} ag_run_parts;

ag_run_parts ag_read_parts(const ag_app_reader *app);
void ag_run_parts_free(ag_run_parts *parts);

ag_part *ag_find_part(ag_parts parts, int64_t id); /* NULL if there is none */
