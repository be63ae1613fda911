/* A level that changes in steps over time, such as the cores held. A zeroed curve is empty. */
#pragma once

#include "insight/core/app_reader.h"

typedef struct {
    int64_t time;
    double level; /* The level holds from this time on. */
    double area;  /* This is the area under the curve up to this time. */
} ag_curve_point;

typedef AG_VEC(ag_curve_point) ag_curve;

void ag_curve_add(ag_curve *curve, ag_range span, double height);

/* Call it once, after the last addition. Caps the levels at `ceiling`, and returns the highest. */
double ag_curve_finish(ag_curve *curve, double ceiling);

double ag_curve_area(const ag_curve *curve, ag_range span);
double ag_curve_mean(const ag_curve *curve, ag_range span); /* Gives 0 for an empty span. */
