/* Which runs belong to one job. */
#include "catalog/listing/job.h"
#include "schemas/java_command.h"
#include "tests/unit/support.h"

#define SUBMIT "org.apache.spark.deploy.SparkSubmit "
#define YARN "org.apache.spark.deploy.yarn.ApplicationMaster "

static size_t count_mismatch(const char *input, ag_str got, const char *wanted)
{
    if (wanted ? got.ptr && ag_str_is(got, wanted) : !got.ptr)
        return 0;
    print_error("%s: %s\"%.*s\", not \"%s\"\n", input, got.ptr ? "" : "absent ", AG_FMT(got),
                wanted ? wanted : "(absent)");
    return 1;
}

static size_t check_job(const char *name, const char *program, const char *setting, const char *wanted)
{
    ag_arena arena = {0};
    ag_log_head head = {
        .name = ag_str_of(name), .user = AG_STR("u"), .program = ag_str_of(program), .job_setting = ag_str_of(setting)};
    size_t mismatches = count_mismatch(name, ag_job_of(&head, &arena), wanted);
    ag_arena_free(&arena);
    return mismatches;
}

static void what_changes_from_run_to_run_is_dropped(void **state)
{
    (void)state;
    static const char *const names[] = {
        "etl_2025_06_27_03_56_52",
        "etl-2016-10-05:21",
        "etl 2025-06-27T03:56:52.123+00:00",
        "etl-20250627",
        "etl20250627",
        "etl_20250627T035652Z",
        "etl-2025062703",
        "etl_202506",
        "etl 2025/6/7",
        "etl 06/27/2025 3:56 PM",
        "etl 27.06.2025",
        "etl 06-27-25",
        "etl Fri Jun 27 03:56:52 UTC 2025",
        "etl 27Jun2025",
        "etl June 2025",
        "etl - March 3rd, 2025",
        "etl-2025-W26",
        "etl_2025Q1",
        "etl-2025",
        "etl 03:56",
        "etl 2025年6月27日",
        "2025-06-27_etl",
        "etl (2025-06-27)",
        "[2025-06-27] etl",
        "etl dt=2025-06-27",
        "etl/year=2025/month=06/day=27",
        "etl-1751000000",
        "etl1751000000123",
        "etl-3f2504e0-4f89-11d3-9a0c-0305e82c3301",
        "etl_3f2504e0_4f89_11d3_9a0c_0305e82c3301",
        "etl-a1b2c3d",
        "etl@9fceb02",
        "etl-110be3a8424d4a2789cb88134418217b",
        "etl application_1724877841851_0016",
        "etl-j-2AXXXXXXGAPLF",
        "etl-jr_0a1b2c3d4e5f6a7b8c9d0e1f",
        "etl-00f1cbsc6anuij25",
        "etl-x7k2p",
        "etl-n8f3k2x9",
        "etl 10.0.3.17",
        "etl_scheduled__2025-06-27T00:00:00+00:00",
        "etl.manual__2025-06-27T03:56:52.123456+00:00_try_2",
        "etl-2025-06-27t00-00-00plus00-00",
        "etl-7",
        "etl #412",
        "etl (3)",
        "etl-run42",
        "etl_attempt_2",
        "etl-build-88-9fceb02",
        "etl-17-9fceb02",
        "etl-20250627-3",
        "etl run_id=3f2504e0-4f89-11d3-9a0c-0305e82c3301",
        "etl_run_20250627",
        "etl-28512345",
    };
    size_t mismatches = check_job("etl-2025-06-27-orders", NULL, NULL, "u/etl-orders") +
                        check_job("etl (2025-06-27) orders", NULL, NULL, "u/etl orders") +
                        check_job("etl-v2-06-27-2025", NULL, NULL, "u/etl-v2") +
                        check_job("q88_20250627", NULL, NULL, "u/q88") +
                        check_job("shard-3-9fceb02", NULL, NULL, "u/shard-3") +
                        check_job("report-2025-06-27-30d", NULL, NULL, "u/report-30d") +
                        check_job("load-3-20250627", NULL, NULL, "u/load-3") +
                        check_job("etl", "etl_2025-06-27.py", NULL, "u/etl/etl.py");
    for (size_t i = 0; i < AG_COUNT(names); i++)
        mismatches += check_job(names[i], NULL, NULL, "u/etl");
    assert_int_equal(mismatches, 0);
}

static void what_tells_jobs_apart_stays(void **state)
{
    (void)state;
    static const char *const names[] = {
        "etl-v2",       "etl_v3",          "etl v 3",      "q1",           "q88",          "tpcds-q14a",
        "tpcds-q24b",   "TPC-H Query 21",  "query_9",      "tpcds-sf1000", "tpch-sf-1000", "load-us-east-1",
        "step 2",       "01_load",         "s3toredshift", "ec2tos3load",  "db2-export",   "b2b-orders",
        "last-30-days", "top100",          "etl-1.4.2",    "sync-https",   "bench-tpcds",  "sha256",
        "defaced",      "market may open", "march",        "h2o-automl",   "shs-e2e-app1", "f(x)",
        "é☃ <b>1</b>",  "load_i18n_l10n",  "word2vec",     "oauth2client",
    };
    size_t mismatches = check_job("etl", "step_2.py", NULL, "u/etl/step_2.py");
    for (size_t i = 0; i < AG_COUNT(names); i++) {
        char *wanted = ag_format("u/%s", names[i]);
        mismatches += check_job(names[i], NULL, NULL, wanted);
        free(wanted);
    }
    assert_int_equal(mismatches, 0);
}

static void a_default_name_needs_a_program(void **state)
{
    (void)state;
    static const char *const names[] = {
        "Spark shell",
        "PySparkShell",
        "pyspark-shell",
        "Databricks Shell",
        "livy-session-12",
        "Zeppelin",
        "SparkR",
        "sparklyr",
        "SparkSQL::10.0.0.1",
        "SparkSQL::gateway",
        "Thrift JDBC/ODBC Server",
        "Spark Connect server",
        "arrow-spark",
        "",
        "3f2504e0-4f89-11d3-9a0c-0305e82c3301",
        "Hive on Spark (sessionId = 3f2504e0-4f89-11d3-9a0c-0305e82c3301)",
        "kyuubi_USER_SPARK_SQL_u_default_3f2504e0-4f89-11d3-9a0c-0305e82c3301",
        "*********(redacted)",
    };
    size_t mismatches = check_job("etl.py", "etl.py", NULL, "u/etl.py");
    for (size_t i = 0; i < AG_COUNT(names); i++)
        mismatches += check_job(names[i], NULL, NULL, NULL) + check_job(names[i], "load.sql", NULL, "u/load.sql");
    assert_int_equal(mismatches, 0);
}

static void a_setting_goes_before_a_rule_and_a_rule_before_the_name(void **state)
{
    (void)state;
    ag_error err = {0};
    assert_true(ag_set_job_rules((const char *[]){"^export-(\\w+)-=exports/$1", "^scratch=", "export=other"}, 3, &err));
    size_t mismatches = check_job("export-eu-tuesday", "a.py", NULL, "exports/eu") +
                        check_job("scratch", "a.py", NULL, NULL) + check_job("re-export", NULL, NULL, "other") +
                        check_job("etl-7", NULL, NULL, "u/etl") + check_job("export-eu-", NULL, "mine", "mine") +
                        check_job("etl", NULL, "", NULL);
    static const char *const bad[] = {"no job", "(=x", "a=$1", "(a)=${"};
    for (size_t i = 0; i < AG_COUNT(bad); i++)
        assert_false(ag_set_job_rules(&bad[i], 1, &(ag_error){0}));
    assert_true(ag_set_job_rules(NULL, 0, &err));
    assert_int_equal(mismatches, 0);
}

static void a_command_gives_its_program_and_arguments(void **state)
{
    (void)state;
    static const struct {
        const char *command, *program, *arguments;
    } cases[] = {
        {SUBMIT "--master local[2] --class a.B --jars x.jar /lib/app-1.2.jar --rows 5", "a.B", "--rows 5"},
        {SUBMIT "--name My App --conf spark.driver.extraJavaOptions=-Da=b -javaagent:x.jar --py-files c.py --verbose "
                "/jobs/etl.py",
         "etl.py", ""},
        {SUBMIT "--class org.apache.spark.deploy.PythonRunner s3a://b/v=1/etl.py in.py out", "etl.py", "in.py out"},
        {SUBMIT "--class=a.B app.jar --class c.D", "a.B", "--class c.D"},
        {SUBMIT "app.jar x", "app.jar", "x"},
        {SUBMIT "--class org.apache.spark.repl.Main --name Spark shell spark-shell", NULL, ""},
        {SUBMIT "--class org.apache.spark.repl.Main spark-shell -i /a/load.scala", "load.scala", "-i /a/load.scala"},
        {SUBMIT "--class org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver spark-internal -f q.sql", "q.sql",
         "-f q.sql"},
        {SUBMIT "--conf a=b pyspark-shell", NULL, ""},
        {SUBMIT "--class org.apache.kyuubi.engine.spark.SparkSQLEngine engine.jar", NULL, ""},
        {SUBMIT "--class", NULL, NULL},
        {YARN "--class a.B --jar file:/a.jar --arg --day --arg a b --properties-file /c", "a.B", "--day a b"},
        {YARN "--class org.apache.spark.deploy.PythonRunner --primary-py-file pi.py --properties-file /c", "pi.py", ""},
        {"org.apache.spark.deploy.worker.DriverWrapper spark://Worker@h:1 /w/a.jar a.B x y", "a.B", "x y"},
        {"com.example.Main x", "com.example.Main", "x"},
        {"com.databricks.backend.daemon.driver.DriverDaemon", NULL, NULL},
        {"*********(redacted)", NULL, NULL},
        {"", NULL, NULL},
    };
    size_t mismatches = 0;
    ag_arena arena = {0};
    for (size_t i = 0; i < AG_COUNT(cases); i++) {
        ag_java_command got = ag_parse_java_command(ag_str_of(cases[i].command), &arena);
        mismatches += count_mismatch(cases[i].command, got.program, cases[i].program) +
                      count_mismatch(cases[i].command, got.arguments, cases[i].arguments);
    }
    ag_arena_free(&arena);
    assert_int_equal(mismatches, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_changes_from_run_to_run_is_dropped),
        cmocka_unit_test(what_tells_jobs_apart_stays),
        cmocka_unit_test(a_default_name_needs_a_program),
        cmocka_unit_test(a_setting_goes_before_a_rule_and_a_rule_before_the_name),
        cmocka_unit_test(a_command_gives_its_program_and_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
