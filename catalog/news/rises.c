/* Finds a job that got slower or dearer than its history and its input explain.
 *
 * Twice the input may take twice as long, but no more, and less input may save nothing. So each earlier run gives a
 * bound for a later one, and the earlier runs with the most similar input give the tightest. */
#include <math.h>

#include "catalog/fleet/cost.h"
#include "catalog/news/rules.h"
#include "insight/core/app_reader.h"
#include "insight/text/figures.h"

enum { MIN_HISTORY = 4, MIN_EXTRA_MILLIS = 1000 };

/* A high run is this multiple of the expected, and this many median absolute deviations above it. It is also this far
 * above the second highest bound, since what the job has done twice before is its habit. */
static const double min_ratio = 1.25, min_deviations = 5.2, above_habit = 1.1;
static const double min_ratio_alone = 1.5; /* The latest run is news by itself from this multiple on. */
static const double least_bytes = 1 << 20, least_records = 1e4; /* Inputs below these are all alike. */

typedef enum { TIME, COST, MEASURES } measure;

/* A good run. A value that is not known is NaN. */
typedef struct {
    ag_surveyed_run *run;
    double values[MEASURES], bytes, records, core_hours;
    bool is_priced;
} point;

typedef struct {
    point *items;
    size_t count;
} points;

typedef struct {
    double usual, expected;
    bool is_above, is_high; /* The first asks only for the ratio. */
} verdict;

typedef struct {
    points runs, history;
    bool is_ongoing;
} streak;

static bool read_point(ag_survey *survey, ag_surveyed_run *run, point *out, ag_arena *scratch)
{
    const ag_listed_log *log = run->app->logs[0];
    ag_run_totals totals;
    if (!log->totals.ptr || !ag_judged(survey, run)->is_good ||
        !ag_value_decode(&ag_run_totals_type, &totals, log->totals, NULL))
        return false;
    ag_charge held;
    ag_arena_reset(scratch);
    bool has_charge = ag_charge_of_run(run, &held, scratch);
    *out = (point){run,
                   {(double)(ag_run_last_time(log) - run->start), has_charge ? ag_charge_weight(&held) : NAN},
                   fmax((double)totals.work.input_bytes, least_bytes),
                   fmax((double)totals.work.input_records, least_records),
                   has_charge ? held.core_hours : NAN,
                   held.cost};
    return true;
}

static int compare_doubles(const void *left, const void *right)
{
    return AG_COMPARE(*(const double *)left, *(const double *)right);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static verdict judge(const point *run, points history, measure by)
{
    struct {
        double distance, bound;
    } earlier[AG_HISTORY_RUNS];
    double value = run->values[by], values[AG_HISTORY_RUNS], least = INFINITY, highest = 0, habit = 0;
    size_t count = 0;
    AG_EACH (other, history) {
        if (isnan(other->values[by]) || (by == COST && other->is_priced != run->is_priced))
            continue;
        double growth = fmax(run->bytes / other->bytes, run->records / other->records);
        double shrinkage = fmax(other->bytes / run->bytes, other->records / run->records);
        double bound = other->values[by] * fmax(growth, 1);
        earlier[count].distance = fmax(growth, shrinkage);
        earlier[count].bound = bound;
        values[count++] = other->values[by];
        least = fmin(least, bound);
    }
    if (count < MIN_HISTORY || !(value >= min_ratio * least)) /* Nearly every run ends here. */
        return (verdict){0};

    verdict found = {median(values, count)};
    qsort(earlier, count, sizeof *earlier, compare_doubles);
    size_t similar = AG_MAX(count / 2, (size_t)MIN_HISTORY);
    while (similar < count && earlier[similar].distance <= min_ratio * earlier[0].distance)
        similar++;
    for (size_t i = 0; i < similar; i++) {
        values[i] = earlier[i].bound;
        habit = fmax(habit, fmin(highest, values[i]));
        highest = fmax(highest, values[i]);
    }
    found.expected = median(values, similar);
    for (size_t i = 0; i < similar; i++)
        values[i] = fabs(values[i] - found.expected);
    double extra = value - found.expected;
    found.is_above = found.expected > 0 && value >= min_ratio * found.expected &&
                     extra / value * run->values[TIME] >= MIN_EXTRA_MILLIS;
    found.is_high = found.is_above && extra > min_deviations * median(values, similar) && value > above_habit * habit;
    return found;
}

static points history_before(points all, size_t place)
{
    size_t count = AG_MIN(place, (size_t)AG_HISTORY_RUNS);
    return (points){all.items + place - count, count};
}

/* A rise becomes news with its second run, or with its first if that is the latest and far out. So one that began just
 * before the span may become news in it. */
static bool follow(points all, size_t first, size_t first_in_span, points history, measure by, streak *found)
{
    verdict start = judge(&all.items[first], history, by);
    if (!start.is_high)
        return false;
    size_t end = first + 1;
    while (end < all.count && (isnan(all.items[end].values[by]) || judge(&all.items[end], history, by).is_above))
        end++;
    *found = (streak){{all.items + first, end - first}, history, end == all.count};
    if (end == first + 1)
        return found->is_ongoing && first >= first_in_span &&
               all.items[first].values[by] >= min_ratio_alone * start.expected;
    return judge(&all.items[first + 1], history, by).is_high || end > first + 2;
}

/* Gives the streak that goes on, or else the longest. A slow climb shows only against the runs before the span. */
static streak find_streak(points all, size_t first_in_span, measure by)
{
    streak worst = {0}, found;
    for (size_t i = first_in_span ? first_in_span - 1 : 0; i < all.count; i++) {
        if (!follow(all, i, first_in_span, history_before(all, i), by, &found) &&
            !(i > first_in_span && follow(all, i, first_in_span, history_before(all, first_in_span), by, &found) &&
              found.is_ongoing))
            continue;
        if (found.is_ongoing || found.runs.count > worst.runs.count)
            worst = found;
        i += found.runs.count - 1;
    }
    return worst;
}

static ag_news_rise measure_rise(streak found, measure by)
{
    double *values = ag_alloc(2 * found.runs.count * sizeof *values), *expected = values + found.runs.count, usual = 0;
    size_t count = 0;
    AG_EACH (run, found.runs) {
        verdict judged = judge(run, found.history, by);
        if (!judged.is_above)
            continue;
        values[count] = run->values[by];
        expected[count++] = judged.expected;
        usual = judged.usual;
    }
    ag_news_rise rise = {median(values, count), usual, median(expected, count),
                         by == COST && found.runs.items->is_priced};
    free(values);
    return rise;
}

static void add_extra_charge(ag_news_item *item, streak found, ag_arena *arena)
{
    double *extra = AG_ARENA_NEW(arena, double, 2);
    AG_EACH (run, found.runs) {
        verdict judged = judge(run, found.history, COST);
        if (!judged.is_above)
            continue;
        double share = 1 - judged.expected / run->values[COST];
        *(item->extra_core_hours = &extra[0]) += share * run->core_hours;
        if (run->is_priced)
            *(item->extra_cost = &extra[1]) += share * run->values[COST];
    }
}

static const char *amount_text(const ag_news_rise *rise, double amount, measure by, ag_arena *arena)
{
    if (by == TIME)
        return ag_figure_text(arena, amount, AG_UNIT_MILLIS);
    ag_str unit = rise->is_priced ? ag_currency() : AG_STR("core-hours");
    return ag_arena_printf(arena, "%s%s%.*s", ag_amount_text(arena, amount), unit.len ? " " : "", AG_FMT(unit)).ptr;
}

static void report(ag_survey *survey, streak found, ag_news_rise rise, measure by)
{
    ag_arena *arena = survey->arena;
    points runs = found.runs;
    ag_news_draft *draft = ag_add_draft(survey, by == TIME ? AG_NEWS_SLOWER : AG_NEWS_DEARER, runs.items[0].run,
                                        runs.items[runs.count - 1].run, runs.count);
    ag_news_item *item = &draft->item;
    item->is_ongoing = found.is_ongoing;
    *(item->rise = AG_ARENA_NEW(arena, ag_news_rise, 1)) = rise;
    add_extra_charge(item, found, arena);
    const char *explained =
        rise.expected < above_habit * rise.usual
            ? ""
            : ag_arena_printf(arena, " Its input explains at most %s.", amount_text(&rise, rise.expected, by, arena))
                  .ptr;
    item->text = ag_arena_printf(
        arena, "%s %s %s%s, against a usual %s.%s%s", ag_count_text(survey->arena, (int64_t)runs.count, "run"),
        by == TIME       ? "took"
        : rise.is_priced ? "cost"
                         : "held",
        amount_text(&rise, rise.value, by, arena), runs.count > 1 ? " each" : "",
        amount_text(&rise, rise.usual, by, arena), explained, found.is_ongoing ? "" : " It has recovered since.");
    draft->size = (rise.value - rise.expected) * (double)runs.count;
}

void ag_find_rises(ag_survey *survey, const ag_job_history *job)
{
    if (job->first_in_span == job->count)
        return;
    /* The points are filled in from the end, as far back as it takes to judge the last run before the span. */
    point *room = ag_alloc((job->count - job->first_in_span + AG_HISTORY_RUNS + 1) * sizeof *room);
    points all = {room + job->count - job->first_in_span + AG_HISTORY_RUNS + 1};
    size_t before_span = 0;
    ag_arena scratch = {0};
    for (size_t i = job->count; i-- > 0 && before_span <= AG_HISTORY_RUNS;)
        if (read_point(survey, job->items[i], all.items - 1, &scratch)) {
            all = (points){all.items - 1, all.count + 1};
            before_span += i < job->first_in_span;
        }
    ag_arena_free(&scratch);

    streak slow = find_streak(all, before_span, TIME), dear = find_streak(all, before_span, COST);
    ag_news_rise time = slow.runs.count ? measure_rise(slow, TIME) : (ag_news_rise){0};
    ag_news_rise cost = dear.runs.count ? measure_rise(dear, COST) : (ag_news_rise){0};
    /* What only holds the same executors for longer is one piece of news, unless the other is not asked for. */
    bool is_explained = slow.runs.count && dear.runs.count && dear.runs.items >= slow.runs.items &&
                        dear.runs.items < slow.runs.items + slow.runs.count &&
                        cost.value / cost.expected < min_ratio * time.value / time.expected &&
                        ag_set_allows(survey->query->kinds, AG_NEWS_SLOWER);
    if (slow.runs.count)
        report(survey, slow, time, TIME);
    if (dear.runs.count && !is_explained)
        report(survey, dear, cost, COST);
    free(room);
}
