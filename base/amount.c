#include "base/amount.h"

#include <math.h>

#define SIZE_UNIT(letter, shift)                                                                               \
    {letter, INT64_C(1) << (shift)}, {letter "B", INT64_C(1) << (shift)}, {letter "i", INT64_C(1) << (shift)}, \
    {                                                                                                          \
        letter "iB", INT64_C(1) << (shift)                                                                     \
    }
const ag_unit_row ag_size_units[] = {{"", 1},
                                     {"B", 1},
                                     SIZE_UNIT("K", 10),
                                     SIZE_UNIT("M", 20),
                                     SIZE_UNIT("G", 30),
                                     SIZE_UNIT("T", 40),
                                     SIZE_UNIT("P", 50),
                                     {0}};
const ag_unit_row ag_time_units[] = {{"ms", 1},      {"s", 1000},     {"m", 60000}, {"min", 60000},
                                     {"h", 3600000}, {"d", 86400000}, {0}};

/* Takes the digits off the front of the text. Returns how many there were, or 0 if they make no int64_t. */
static size_t take_digits(ag_str *text, int64_t *number)
{
    size_t count = 0;
    while (count < text->len && ag_is_digit(text->ptr[count]))
        count++;
    bool is_number = ag_str_to_i64(ag_str_head(*text, count), number);
    *text = ag_str_from(*text, count);
    return is_number ? count : 0;
}

static int64_t factor_of(ag_str name, const ag_unit_row *units)
{
    while (units->name && !ag_str_is_nocase(name, units->name))
        units++;
    return units->factor;
}

bool ag_whole_amount_parse(ag_str text, const ag_unit_row *units, int64_t *value)
{
    int64_t count, factor;
    return take_digits(&text, &count) && (factor = factor_of(text, units)) &&
           !__builtin_mul_overflow(count, factor, value);
}

bool ag_amount_parse(ag_str text, const ag_unit_row *units, double *value)
{
    int64_t whole, fraction = 0;
    size_t places = 0;
    if (!take_digits(&text, &whole))
        return false;
    if (ag_str_starts(text, ".")) {
        text = ag_str_from(text, 1);
        if (!(places = take_digits(&text, &fraction)))
            return false;
    }
    int64_t factor = factor_of(ag_str_trim(text), units);
    *value = (double)whole * (double)factor + (double)fraction * (double)factor / pow(10, (double)places);
    return factor;
}
