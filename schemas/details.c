#include "schemas/details.h"

AG_DEFINE_ROW(work_row, AG_WORK_COLUMNS);
AG_DEFINE_ROW(run_totals, AG_RUN_TOTALS_COLUMNS);
AG_DEFINE_ROW(finding_row, AG_FINDING_COLUMNS);
AG_DEFINE_ROW(error_row, AG_ERROR_COLUMNS);
AG_DEFINE_ENUM(setting_source, "SettingSource", AG_SETTING_SOURCE_VALUES);
AG_DEFINE_ROW(setting_row, AG_SETTING_COLUMNS);
AG_DEFINE_ROW(table_row, AG_TABLE_COLUMNS);
AG_DEFINE_ROW(query_row, AG_QUERY_COLUMNS);
AG_DEFINE_ROW(stage_row, AG_STAGE_COLUMNS);
AG_DEFINE_ROW(operator_row, AG_OPERATOR_COLUMNS);
AG_DEFINE_ROW(host_row, AG_HOST_COLUMNS);

#define AS_NAME(constant, name, T) name,
const char *const ag_detail_names[AG_DETAIL_TABLE_COUNT] = {AG_DETAIL_TABLES(AS_NAME)};

#define AS_TYPE(constant, name, T) &ag_##T##_type,
static const ag_type *const types[] = {&ag_run_totals_type, AG_DETAIL_TABLES(AS_TYPE)};

uint64_t ag_details_fingerprint(uint64_t previous)
{
    uint64_t hash = previous + AG_DETAILS_VERSION;
    for (size_t i = 0; i < AG_COUNT(types); i++)
        hash = ag_type_fingerprint(types[i], hash);
    return hash;
}

/* The length is known only afterwards, so the row makes way for it. */
void ag_rows_add(ag_buf *rows, const ag_type *type, const void *row)
{
    size_t start = rows->len;
    ag_value_encode(type, row, rows);
    size_t length = rows->len - start;
    ag_buf_add_varint(rows, length);
    char prefix[10];
    size_t prefix_length = rows->len - start - length;
    memcpy(prefix, rows->data + start + length, prefix_length);
    memmove(rows->data + start + prefix_length, rows->data + start, length);
    memcpy(rows->data + start, prefix, prefix_length);
}

#define AS_SUM(name, T, note) ag_add_to_sum(&sum->name, more->name);
void ag_add_work_row(ag_work_row *sum, const ag_work_row *more)
{
    AG_WORK_COLUMNS(AS_SUM)
}
