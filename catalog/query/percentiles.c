#include <math.h>

#include "catalog/query/functions.h"

typedef struct {
    const char *name;
    int arguments;
    double whole; /* This second argument means the largest value. */
    bool is_discrete;
} variant;

static const variant variants[] = {
    {"median", 1, 1},
    {"percentile", 2, 100},
    {"percentile_cont", 2, 1},
    {"percentile_disc", 2, 1, true},
};

/* The values are sorted at the first result, and stay so while a window moves. Their memory is SQLite's. */
typedef struct {
    double *values, fraction;
    size_t count, capacity;
    bool is_sorted, has_fraction;
} sample;

static size_t place_of(const sample *all, double value)
{
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all->values[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void refuse(sqlite3_context *context, const char *format)
{
    const variant *kind = sqlite3_user_data(context);
    char *message = ag_format("%s() %s", kind->name, format);
    sqlite3_result_error(context, message, -1);
    free(message);
}

static bool take_fraction(sqlite3_context *context, sample *all, sqlite3_value *given)
{
    const variant *kind = sqlite3_user_data(context);
    int type = given ? sqlite3_value_numeric_type(given) : SQLITE_FLOAT;
    double fraction = given ? sqlite3_value_double(given) / kind->whole : 0.5;
    if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) || fraction < 0 || fraction > 1)
        refuse(context,
               kind->whole > 1 ? "takes a second argument from 0 to 100" : "takes a second argument from 0 to 1");
    else if (all->has_fraction && fraction != all->fraction)
        refuse(context, "takes the same second argument for every row");
    else {
        all->fraction = fraction;
        return all->has_fraction = true;
    }
    return false;
}

static bool make_room(sample *all)
{
    if (all->count < all->capacity)
        return true;
    size_t capacity = AG_MAX(2 * all->capacity, 16);
    double *larger = sqlite3_realloc64(all->values, capacity * sizeof *larger);
    if (larger) {
        all->values = larger;
        all->capacity = capacity;
    }
    return larger;
}

static void add_value(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    sample *all = sqlite3_aggregate_context(context, sizeof *all);
    int type = sqlite3_value_numeric_type(arguments[0]);
    if (!all || !make_room(all)) {
        sqlite3_result_error_nomem(context);
        return;
    }
    if (!take_fraction(context, all, count > 1 ? arguments[1] : NULL) || type == SQLITE_NULL)
        return;
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) {
        refuse(context, "takes numbers, and was given text");
        return;
    }
    double value = sqlite3_value_double(arguments[0]);
    size_t place = all->is_sorted ? place_of(all, value) : all->count;
    memmove(all->values + place + 1, all->values + place, (all->count++ - place) * sizeof value);
    all->values[place] = value;
}

static int compare_values(const void *left, const void *right)
{
    return AG_COMPARE(*(const double *)left, *(const double *)right);
}

static void sort(sample *all)
{
    if (!all->is_sorted && all->count)
        qsort(all->values, all->count, sizeof *all->values, compare_values);
    all->is_sorted = true;
}

static void remove_value(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    sample *all = sqlite3_aggregate_context(context, 0);
    if (!all || sqlite3_value_numeric_type(arguments[0]) == SQLITE_NULL)
        return;
    sort(all);
    size_t place = place_of(all, sqlite3_value_double(arguments[0]));
    if (place < all->count)
        memmove(all->values + place, all->values + place + 1, (--all->count - place) * sizeof *all->values);
}

static void give_result(sqlite3_context *context)
{
    sample *all = sqlite3_aggregate_context(context, 0);
    if (!all || !all->count)
        return;
    sort(all);
    if (((const variant *)sqlite3_user_data(context))->is_discrete) {
        const double rounding = 1e-9; /* 0.07 times 100 is a little over 7. */
        size_t rank = (size_t)fmax(ceil(all->fraction * (double)all->count - rounding), 1);
        sqlite3_result_double(context, all->values[rank - 1]);
        return;
    }
    double position = all->fraction * (double)(all->count - 1);
    double below = all->values[(size_t)position], above = all->values[(size_t)ceil(position)];
    sqlite3_result_double(context, below == above ? below : below + (above - below) * (position - floor(position)));
}

static void finish(sqlite3_context *context)
{
    give_result(context);
    const sample *all = sqlite3_aggregate_context(context, 0);
    sqlite3_free(all ? all->values : NULL);
}

int ag_add_percentiles(sqlite3 *db)
{
    int status = SQLITE_OK;
    for (const variant *kind = variants; kind < variants + AG_COUNT(variants) && !status; kind++)
        status = sqlite3_create_window_function(db, kind->name, kind->arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                                (void *)kind, add_value, finish, give_result, remove_value, NULL);
    return status;
}
