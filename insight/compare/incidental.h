/* Tells the settings that differ on every run from those that somebody has changed. */
#pragma once

#include "schemas/comparison.h"

/* What is peculiar to one run, and turns up in the values of its settings. */
typedef struct {
    ag_str texts[5];
    int64_t start_time;
} ag_run_marks;

ag_run_marks ag_run_marks_of(const ag_run *run, ag_text_map spark_settings);

bool ag_is_incidental(const ag_difference *difference, const ag_run_marks *before, const ag_run_marks *after);
