/* What the tuner's rules share: the run, what they have proposed so far, and the bounds on a step. */
#pragma once

#include "insight/findings/settings.h"
#include "insight/whatif/predictor.h"
#include "schemas/diagnosis.h"

typedef struct {
    const ag_predictor *predictor;
    const ag_run_stats *stats;
    ag_arena *arena;
    const ag_diagnosis *errors;
    ag_footprint_list recent; /* These are of the job's runs before this one. */
    ag_tuning tuning;
    ag_variation variation; /* The proposals so far would change this. */
    ag_cluster_size size;
} ag_tuner;

/* A number of partitions or a split size moves by at most this factor, and the cluster's size by the second. */
enum { AG_MAX_SETTING_STEP = 8, AG_MAX_SIZE_STEP = 4 };

#define AG_TEXT(tuner, ...) ag_arena_printf((tuner)->arena, __VA_ARGS__)
#define AG_NOTE(tuner, ...) AG_APPEND((tuner)->arena, (tuner)->tuning.notes, AG_TEXT(tuner, __VA_ARGS__))

/* The first rule to propose a value for a key has its way: a later one gets NULL. The result lasts until the next call.
 * If `current` is absent, it is the run's setting or else Spark's default. */
ag_proposal *ag_propose(ag_tuner *tuner, const char *key, ag_str current, ag_str proposed);

/* Lists a figure as evidence, and returns it as text for the reason. */
const char *ag_add_evidence(ag_tuner *tuner, ag_proposal *proposal, const char *name, double value,
                            ag_figure_unit unit);

ag_str ag_size_text(ag_tuner *tuner, double bytes); /* Gives a size as Spark takes it, such as "512m". */

/* The rules run in this order. The first returns whether the run lacked memory. */
bool ag_tune_for_retry(ag_tuner *tuner);
void ag_tune_by_findings(ag_tuner *tuner);
void ag_tune_memory(ag_tuner *tuner);
void ag_tune_size(ag_tuner *tuner);
