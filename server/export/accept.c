#include "server/export/accept.h"

enum { FULL_WEIGHT = 1000 };

/* Returns the weight in "charset=x; q=0.5" in thousandths. */
static int weight_of(ag_str parameters)
{
    for (ag_str value, name; ag_str_split(&parameters, ';', &value);) {
        ag_str_split(&value, '=', &name);
        if (!ag_str_is_nocase(ag_str_trim(name), "q"))
            continue;
        int weight = 0, unit = FULL_WEIGHT;
        for (size_t i = 0; i < value.len && unit; i++)
            if (value.ptr[i] >= '0' && value.ptr[i] <= '9') {
                weight += (value.ptr[i] - '0') * unit;
                unit /= 10;
            } else if (value.ptr[i] == '.') {
                unit = FULL_WEIGHT / 10;
            }
        return AG_MIN(weight, FULL_WEIGHT);
    }
    return FULL_WEIGHT;
}

static bool find_format(ag_str media_type, ag_export_format *format)
{
    *format = AG_AS_NDJSON;
    if (ag_str_is_nocase(media_type, "application/ndjson") || ag_str_is_nocase(media_type, "application/jsonl"))
        return true;
    for (*format = 0; *format < ag_export_format_type.count; ++*format) {
        const char *own = ag_writer_of(*format)->media_type;
        if (media_type.len == strcspn(own, ";") && ag_str_contains_nocase(media_type, (ag_str){own, media_type.len}))
            return true;
    }
    return false;
}

ag_export_format ag_accepted_format(ag_str header)
{
    ag_export_format best = AG_AS_JSON;
    int best_weight = 0, wildcard_weight = 0;
    bool names_json = false;
    for (ag_str item, media_type; ag_str_split(&header, ',', &item);) {
        ag_str_split(&item, ';', &media_type);
        media_type = ag_str_trim(media_type);
        int weight = weight_of(item);
        ag_export_format format;
        if (ag_str_is(media_type, "*/*") || ag_str_is_nocase(media_type, "application/*")) {
            wildcard_weight = AG_MAX(wildcard_weight, weight);
        } else if (find_format(media_type, &format)) {
            names_json = names_json || format == AG_AS_JSON;
            best = weight > best_weight ? format : best;
            best_weight = AG_MAX(weight, best_weight);
        }
    }
    return !names_json && wildcard_weight > best_weight ? AG_AS_JSON : best;
}

bool ag_gzip_is_accepted(ag_str header)
{
    bool by_wildcard = false;
    for (ag_str item, coding; ag_str_split(&header, ',', &item);) {
        ag_str_split(&item, ';', &coding);
        coding = ag_str_trim(coding);
        if (ag_str_is_nocase(coding, "gzip") || ag_str_is_nocase(coding, "x-gzip"))
            return weight_of(item) > 0;
        if (ag_str_is(coding, "*"))
            by_wildcard = weight_of(item) > 0;
    }
    return by_wildcard;
}
