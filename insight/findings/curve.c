#include "insight/findings/curve.h"

void ag_curve_add(ag_curve *curve, ag_range span, double height)
{
    if (span.to <= span.from)
        return;
    AG_PUSH(*curve, (ag_curve_point){span.from, height});
    AG_PUSH(*curve, (ag_curve_point){span.to, -height});
}

double ag_curve_finish(ag_curve *curve, double ceiling)
{
    AG_SORT(*curve, ag_compare_i64s);
    ag_curve_point last = {0};
    double level = 0, highest = 0;
    size_t kept = 0;
    for (size_t i = 0; i < curve->count; i++) {
        int64_t time = curve->items[i].time;
        level += curve->items[i].level;
        if (i + 1 < curve->count && curve->items[i + 1].time == time)
            continue;
        last = (ag_curve_point){time, AG_MIN(level, ceiling), last.area + last.level * (double)(time - last.time)};
        curve->items[kept++] = last;
        highest = AG_MAX(highest, last.level);
    }
    curve->count = kept;
    return highest;
}

static double area_until(const ag_curve *curve, int64_t time)
{
    size_t low = 0, high = curve->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (curve->items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return 0;
    const ag_curve_point *point = &curve->items[low - 1];
    return point->area + point->level * (double)(time - point->time);
}

double ag_curve_area(const ag_curve *curve, ag_range span)
{
    return area_until(curve, span.to) - area_until(curve, span.from);
}

double ag_curve_mean(const ag_curve *curve, ag_range span)
{
    return span.to > span.from ? ag_curve_area(curve, span) / (double)(span.to - span.from) : 0;
}
