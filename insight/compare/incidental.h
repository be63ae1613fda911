/* Tells the settings that differ on every run from those that somebody has changed. */
#pragma once

#include "schemas/comparison.h"

/* The ids, host names and start time of one run, which turn up in the values of its settings. */
typedef struct {
    ag_str texts[5];
    int64_t start_time;
} ag_run_ids;

ag_run_ids ag_run_ids_of(const ag_run *run, ag_text_map spark_settings);

bool ag_is_incidental(const ag_difference *difference, const ag_run_ids *before, const ag_run_ids *after);
