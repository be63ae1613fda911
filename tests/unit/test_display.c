/* The texts that Spark makes of numbers, and what we draw out of its texts. */
#include "errors/trace.h"
#include "insight/core/statement.h"
#include "server/api/spark/display.h"
#include "tests/unit/support.h"

static void numbers_are_worded_and_rounded_as_in_spark(void **state)
{
    (void)state;
    static const struct {
        void (*display)(ag_buf *, int64_t);
        int64_t number;
        const char *text;
    } cases[] = {
        {ag_display_size, 0, "0.0 B"},
        {ag_display_size, -1, "-1.0 B"},
        {ag_display_size, 2047, "2047.0 B"},
        {ag_display_size, 2048, "2.0 KiB"},
        {ag_display_size, 2304, "2.3 KiB"},
        {ag_display_size, (2 << 20) - 1, "2048.0 KiB"},
        {ag_display_size, 5LL << 29, "2.5 GiB"},
        {ag_display_size, 2LL << 40, "2.0 TiB"},
        {ag_display_size, 1LL << 60, "1024.0 PiB"},
        {ag_display_size, INT64_MAX, "8.0 EiB"},
        {ag_display_metric_time, 999, "999 ms"},
        {ag_display_metric_time, 1000, "1.0 s"},
        {ag_display_metric_time, 1050, "1.0 s"},
        {ag_display_metric_time, 1150, "1.1 s"},
        {ag_display_metric_time, 1250, "1.3 s"},
        {ag_display_metric_time, 59999, "60.0 s"},
        {ag_display_metric_time, 60000, "1.0 m"},
        {ag_display_metric_time, 3599999, "60.0 m"},
        {ag_display_metric_time, 4050000, "1.13 h"},
        {ag_display_page_time, 99, "99 ms"},
        {ag_display_page_time, 150, "0.2 s"},
        {ag_display_page_time, 2500, "3 s"},
        {ag_display_page_time, 90000, "1.5 min"},
        {ag_display_page_time, 600000, "10 min"},
        {ag_display_page_time, 5400000, "1.5 h"},
        {ag_display_count, 999, "999"},
        {ag_display_count, 1000007, "1,000,007"},
        {ag_display_count, INT64_MIN, "-9,223,372,036,854,775,808"},
        {ag_display_tenths, 0, "0"},
        {ag_display_tenths, 5, "0.5"},
        {ag_display_tenths, 10, "1"},
        {ag_display_tenths, 12345, "1,234.5"},
    };
    for (size_t i = 0; i < AG_COUNT(cases); i++) {
        ag_buf text = {0};
        cases[i].display(&text, cases[i].number);
        assert_str(ag_buf_str(&text), cases[i].text);
        ag_buf_free(&text);
    }
}

static void the_error_class_is_the_first_one_in_brackets(void **state)
{
    (void)state;
    assert_str(ag_error_class(AG_STR("[DIVIDE_BY_ZERO] Division [OTHER_CLASS]")), "DIVIDE_BY_ZERO");
    assert_str(ag_error_class(AG_STR("Job [3] failed: [INFO] a[0] [UNRESOLVED_COLUMN.WITH_SUGGESTION] x")),
               "UNRESOLVED_COLUMN.WITH_SUGGESTION");
    assert_null(ag_error_class(AG_STR("Project [[ID]] [id_1#2] [CUT_SHORT")).ptr);
    assert_null(ag_error_class(AG_NO_STR).ptr);
}

static void sql_is_drawn_out_of_a_connect_statement(void **state)
{
    (void)state;
    ag_arena arena = {0};
    assert_str(ag_statement_sql(AG_STR("input {\n  sql {\n    query: \"SELECT \\'caf\\303\\251\\', \\\"a\\\\b\\\"\\n"
                                       "FROM t\"\n  }\n}\n"),
                                &arena),
               "SELECT 'caf\xC3\xA9', \"a\\b\"\nFROM t");
    assert_str(ag_statement_sql(AG_STR("sql_command {\n  sql: \"SHOW TABLES\"\n}\n"), &arena), "SHOW TABLES");
    assert_str(ag_statement_sql(AG_STR("sql {\n  query: \"SELECT cut"), &arena), "SELECT cut");
    assert_null(ag_statement_sql(AG_STR("read {\n  query: \"no SQL\"\n}\n"), &arena).ptr);
    ag_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_worded_and_rounded_as_in_spark),
        cmocka_unit_test(the_error_class_is_the_first_one_in_brackets),
        cmocka_unit_test(sql_is_drawn_out_of_a_connect_statement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
