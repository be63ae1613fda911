#include "server/api/spark/display.h"

#include <inttypes.h>
#include <math.h>

/* Java rounds a tie up, and takes 0.15 for one although its double is a little less. */
static void add_rounded(ag_buf *out, double value, int decimals, const char *unit)
{
    double scale = pow(10, decimals);
    ag_buf_printf(out, "%.*f %s", decimals, round(value * scale * (1 + 1e-15)) / scale, unit);
}

void ag_display_size(ag_buf *out, int64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    while (unit + 1 < (int)AG_COUNT(units) && bytes >> (10 * (unit + 1)) >= 2)
        unit++;
    add_rounded(out, ldexp((double)bytes, -10 * unit), 1, units[unit]);
}

void ag_display_page_time(ag_buf *out, int64_t millis)
{
    double seconds = (double)millis / 1000, minutes = seconds / 60;
    if (millis < 100)
        ag_buf_printf(out, "%" PRId64 " ms", millis);
    else if (seconds < 60)
        add_rounded(out, seconds, seconds < 1, "s");
    else if (minutes < 60)
        add_rounded(out, minutes, minutes < 10, "min");
    else
        add_rounded(out, minutes / 60, 1, "h");
}

void ag_display_metric_time(ag_buf *out, int64_t millis)
{
    float rough = (float)millis; /* Spark divides in 32 bits, which decides near a tie */
    if (millis < 1000)
        ag_buf_printf(out, "%" PRId64 " ms", millis);
    else if (millis < 60000)
        add_rounded(out, rough / 1000, 1, "s");
    else if (millis < 3600000)
        add_rounded(out, rough / 60000, 1, "m");
    else
        add_rounded(out, rough / 3600000, 2, "h");
}

void ag_display_count(ag_buf *out, int64_t count)
{
    if (count > -1000 && count < 1000) {
        ag_buf_printf(out, "%" PRId64, count);
        return;
    }
    ag_display_count(out, count / 1000);
    ag_buf_printf(out, ",%03d", abs((int)(count % 1000)));
}

void ag_display_tenths(ag_buf *out, int64_t tenths)
{
    ag_display_count(out, tenths / 10);
    if (tenths % 10)
        ag_buf_printf(out, ".%d", abs((int)(tenths % 10)));
}
