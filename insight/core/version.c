#include "insight/core/version.h"

static int64_t take_number(ag_str *version)
{
    size_t digits = 0;
    while (digits < version->len && ag_is_digit(version->ptr[digits]))
        digits++;
    int64_t number;
    bool is_number = ag_str_to_i64(ag_str_head(*version, digits), &number);
    *version = is_number ? ag_str_from(*version, digits + 1) : AG_NO_STR;
    return is_number ? number : AG_NONE;
}

ag_spark_version ag_parse_spark_version(ag_str text)
{
    int64_t major = take_number(&text);
    return (ag_spark_version){major, take_number(&text)};
}

bool ag_is_spark_at_least(const ag_log_head *head, ag_spark_version wanted)
{
    ag_spark_version found = ag_parse_spark_version(head->spark_version);
    return !head->is_databricks_version &&
           (found.major == wanted.major ? found.minor >= wanted.minor : found.major > wanted.major);
}
