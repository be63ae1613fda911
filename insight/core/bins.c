#include "insight/core/bins.h"

#include <math.h>

static int64_t clamp_time(int64_t time)
{
    return AG_MIN(AG_MAX(time, 0), INT64_MAX / 4);
}

ag_bins ag_bins_over(ag_range window, ag_range whole, int64_t max_bins)
{
    int64_t start = clamp_time(ag_or(window.from, whole.from)), end = clamp_time(ag_or(window.to, whole.to));
    int64_t length = AG_MAX(end - start, 0), width = AG_MAX((length + max_bins - 1) / max_bins, 1);
    return (ag_bins){start, start + length, width, (size_t)((length + width - 1) / width)};
}

ag_load ag_load_new(const ag_bins *bins, ag_arena *arena)
{
    return (ag_load){bins, AG_ARENA_NEW(arena, double, bins->count + 1), AG_ARENA_NEW(arena, double, bins->count + 1)};
}

/* Adds the weight from this time to the end of the last bin. */
static void add_from(ag_load *load, int64_t time, double weight)
{
    int64_t since = time - load->bins->start, bin = since / load->bins->width;
    load->steps[bin] += weight;
    load->areas[bin] -= weight * (double)(since % load->bins->width);
}

void ag_load_add(ag_load *load, int64_t start, int64_t end, double weight)
{
    start = AG_MAX(start, load->bins->start);
    if (start >= AG_MIN(end, load->bins->end))
        return;
    add_from(load, start, weight);
    if (end < load->bins->end)
        add_from(load, end, -weight);
}

ag_f64_list ag_load_means(ag_load *load)
{
    const ag_bins *bins = load->bins;
    double level = 0;
    for (size_t i = 0; i < bins->count; i++) {
        int64_t width = AG_MIN(bins->width, bins->end - bins->start - (int64_t)i * bins->width);
        level += load->steps[i];
        load->areas[i] = round((level + load->areas[i] / (double)width) * 1000) / 1000;
    }
    return (ag_f64_list){load->areas, bins->count};
}
