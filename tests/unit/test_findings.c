#include <math.h>

#include "insight/findings/curve.h"
#include "insight/text/figures.h"
#include "schemas/finding.h"
#include "tests/unit/support.h"

static void every_kind_has_a_title(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < AG_FINDING_KINDS; kind++)
        assert_non_null(ag_finding_title((ag_finding_kind)kind));
}

static void figures_read_as_people_write_them(void **state)
{
    (void)state;
    static const struct {
        double value;
        ag_figure_unit unit;
        const char *text;
    } cases[] = {
        {0, AG_UNIT_COUNT, "0"},
        {2.44, AG_UNIT_COUNT, "2.4"},
        {999.6, AG_UNIT_COUNT, "1,000"},
        {-1234567, AG_UNIT_COUNT, "-1,234,567"},
        {1023, AG_UNIT_BYTES, "1,023 B"},
        {3.5 * 0x1p30, AG_UNIT_BYTES, "3.5 GiB"},
        {0x1p62, AG_UNIT_BYTES, "4,096 PiB"},
        {999, AG_UNIT_MILLIS, "999 ms"},
        {1960, AG_UNIT_MILLIS, "2 s"},
        {3050, AG_UNIT_MILLIS, "3.1 s"},
        {252e3, AG_UNIT_MILLIS, "4.2 min"},
        {90 * 60e3, AG_UNIT_MILLIS, "1.5 h"},
        {12.04, AG_UNIT_RATIO, "12x"},
        {0.354, AG_UNIT_SHARE, "35%"},
    };
    ag_arena arena = {0};
    for (size_t i = 0; i < AG_COUNT(cases); i++)
        assert_string_equal(ag_figure_text(&arena, cases[i].value, cases[i].unit), cases[i].text);
    ag_arena_free(&arena);
}

static ag_range random_span(uint64_t *seed, size_t end)
{
    int64_t a = (int64_t)random_below(seed, end), b = (int64_t)random_below(seed, end);
    return (ag_range){AG_MIN(a, b), AG_MAX(a, b)};
}

static void a_curve_has_the_area_of_its_spans(void **state)
{
    (void)state;
    enum { END = 40 };
    uint64_t seed = 7;
    for (int round = 0; round < 500; round++) {
        double levels[END] = {0}, ceiling = round % 2 ? 3 : INFINITY, area = 0, highest = 0;
        ag_curve curve = {0};
        for (size_t spans = random_below(&seed, 8); spans; spans--) {
            ag_range span = random_span(&seed, END);
            double height = (double)random_below(&seed, 5);
            ag_curve_add(&curve, span, height);
            for (int64_t time = span.from; time < span.to; time++)
                levels[time] += height;
        }
        ag_range window = random_span(&seed, END);
        for (int64_t time = 0; time < END; time++) {
            double level = fmin(levels[time], ceiling);
            highest = fmax(highest, level);
            area += window.from <= time && time < window.to ? level : 0;
        }
        assert_int_equal((int)ag_curve_finish(&curve, ceiling), (int)highest);
        assert_int_equal((int)ag_curve_area(&curve, window), (int)area);
        free(curve.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_has_a_title),
        cmocka_unit_test(figures_read_as_people_write_them),
        cmocka_unit_test(a_curve_has_the_area_of_its_spans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
