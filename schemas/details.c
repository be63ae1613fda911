#include "schemas/details.h"

#include "base/map.h"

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

ag_detail_table ag_table_of_setting(ag_str name)
{
    return AG_SETTING_ROWS + (ag_detail_table)(ag_stable_hash(name, 0) % AG_SETTING_TABLES);
}

uint64_t ag_details_fingerprint(uint64_t previous)
{
    static const ag_type *const types[] = {&ag_run_totals_type,   &ag_finding_row_type, &ag_error_row_type,
                                           &ag_table_row_type,    &ag_query_row_type,   &ag_stage_row_type,
                                           &ag_operator_row_type, &ag_host_row_type,    &ag_setting_row_type};
    uint64_t hash = previous + ((uint64_t)AG_DETAIL_TABLE_COUNT << 32 | AG_DETAILS_VERSION);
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
