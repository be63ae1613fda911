#include "insight/text/figures.h"

#include <math.h>

typedef struct {
    const char *name;
    double size;
} scale;

static const scale byte_scales[] = {{"B", 1},        {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                                    {"TiB", 0x1p40}, {"PiB", 0x1p50}, {NULL}};
static const scale time_scales[] = {{"ms", 1}, {"s", 1e3}, {"min", 60e3}, {"h", 3600e3}, {NULL}};

static const char *grouped(ag_arena *arena, double value)
{
    ag_str digits = ag_arena_printf(arena, "%.0f", fabs(value));
    char *text = ag_arena_alloc(arena, 2 * digits.len + 2), *next = text;
    if (value < 0)
        *next++ = '-';
    for (size_t i = 0; i < digits.len; i++) {
        if (i && (digits.len - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits.ptr[i];
    }
    return text;
}

/* Shows one decimal below 100, unless it is zero. */
static const char *rounded(ag_arena *arena, double value)
{
    double tenths = round(value * 10);
    bool is_whole = fabs(value) >= 100 || fmod(tenths, 10) == 0;
    return is_whole ? grouped(arena, value) : ag_arena_printf(arena, "%.1f", tenths / 10).ptr;
}

static const char *scaled(ag_arena *arena, double value, const scale *unit)
{
    while (unit[1].name && fabs(value) >= unit[1].size)
        unit++;
    return ag_arena_printf(arena, "%s %s", rounded(arena, value / unit->size), unit->name).ptr;
}

const char *ag_figure_text(ag_arena *arena, double value, ag_figure_unit unit)
{
    switch (unit) {
    case AG_UNIT_BYTES:
        return scaled(arena, value, byte_scales);
    case AG_UNIT_MILLIS:
        return scaled(arena, value, time_scales);
    case AG_UNIT_RATIO:
        return ag_arena_printf(arena, "%sx", rounded(arena, value)).ptr;
    case AG_UNIT_SHARE:
        return ag_arena_printf(arena, "%.0f%%", value * 100).ptr;
    default:
        return rounded(arena, value);
    }
}

const char *ag_amount_text(ag_arena *arena, double amount)
{
    enum { MAX_DECIMALS = 6, MIN_WHOLE = 1000 };
    if (amount >= MIN_WHOLE || amount <= 0)
        return ag_figure_text(arena, round(amount), AG_UNIT_COUNT);
    return ag_arena_printf(arena, "%.*f", (int)fmin(fmax(2 - floor(log10(amount)), 2), MAX_DECIMALS), amount).ptr;
}

const char *ag_charge_text(ag_arena *arena, const ag_charge *charge, ag_str currency)
{
    ag_str text = ag_arena_printf(arena, "%s core-hours, %s GiB-hours", ag_amount_text(arena, charge->core_hours),
                                  ag_amount_text(arena, charge->memory_hours));
    if (charge->gpu_hours > 0)
        text = ag_arena_printf(arena, "%s, %s GPU-hours", text.ptr, ag_amount_text(arena, charge->gpu_hours));
    if (charge->cost)
        text = ag_arena_printf(arena, "%s, cost %s%s%.*s", text.ptr, ag_amount_text(arena, *charge->cost),
                               currency.len ? " " : "", AG_FMT(currency));
    return text.ptr;
}
