/* A level that changes in steps over time, such as the cores held. Zeroed is empty. */
#pragma once

#include "insight/core/app_reader.h"

typedef struct {
    int64_t time;
    double level; /* from this time on */
    double area;  /* up to this time */
} ag_curve_point;

typedef AG_VEC(ag_curve_point) ag_curve;

void ag_curve_add(ag_curve *curve, ag_range span, double height);

/* Once, after the last addition. No level is then above `ceiling`. Returns the highest. */
double ag_curve_seal(ag_curve *curve, double ceiling);

double ag_curve_area(const ag_curve *curve, ag_range span);
double ag_curve_mean(const ag_curve *curve, ag_range span); /* 0 over an empty span */
