#include "insight/core/settings.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "redact/records.h"
#include "schemas/environment.h"
#include "store/memo.h"

static const void *read_spark_settings(ag_reader *reader)
{
    ag_arena scratch = {0};
    ag_settings all, *own = AG_ARENA_NEW(reader->arena, ag_settings, 1);
    if (ag_read_unmasked(reader, AG_SETTINGS, AG_KEY(0), &all, &scratch))
        own->spark = all.spark;
    ag_mask_record(ag_reader_masker(reader), &ag_settings_type, own, &scratch);
    ag_value_own(&ag_settings_type, own, reader->arena);
    ag_arena_free(&scratch);
    return &own->spark;
}

ag_text_map ag_spark_settings(ag_reader *reader)
{
    const ag_text_map *settings = ag_memo(reader, read_spark_settings);
    return settings ? *settings : (ag_text_map){0};
}

/* Leaves the unit in *text. Gives a negative number if there is no usable one. */
static double take_number(ag_str *text)
{
    const double max_number = 1e15;
    char digits[32];
    *text = ag_str_trim(*text);
    size_t length = 0;
    while (length < text->len && (ag_is_digit(text->ptr[length]) || text->ptr[length] == '.'))
        length++;
    snprintf(digits, sizeof digits, "%.*s", AG_FMT(ag_str_head(*text, length)));
    *text = ag_str_from(*text, length);
    double number = strtod(digits, NULL);
    return length && number <= max_number ? number : -1;
}

static double parse_size(ag_str text, char usual_unit)
{
    static const char units[] = "bkmgtp";
    double number = take_number(&text);
    const char *unit = strchr(units, text.len ? tolower((unsigned char)text.ptr[0]) : usual_unit);
    return number >= 0 && unit && *unit ? ldexp(number, 10 * (int)(unit - units)) : 0;
}

bool ag_is_databricks(ag_text_map settings)
{
    return ag_map_value(settings, "spark.databricks.clusterUsageTags.clusterId").ptr;
}

double ag_heap_bytes(ag_str setting)
{
    return setting.ptr ? parse_size(setting, 'm') : 1 << 30;
}

double ag_parse_bytes(ag_str setting)
{
    return parse_size(setting, 'b');
}

double ag_parse_amount(ag_str setting, double otherwise)
{
    double number = take_number(&setting);
    return number >= 0 && !setting.len ? number : otherwise;
}

double ag_parse_millis(ag_str setting, double otherwise)
{
    static const struct {
        const char *name;
        double millis;
    } units[] = {{"", 1e3},   {"us", 1e-3},  {"ms", 1},     {"s", 1e3},
                 {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}, {"d", 86400e3}};
    double number = take_number(&setting);
    for (size_t i = 0; number >= 0 && i < AG_COUNT(units); i++)
        if (ag_str_is_nocase(setting, units[i].name))
            return number * units[i].millis;
    return otherwise;
}
