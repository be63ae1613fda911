#include "insight/core/mode.h"

#include "insight/core/overview.h"
#include "schemas/environment.h"
#include "store/memo.h"

typedef struct {
    const char *text;
    ag_app_mode mode;
} sign;

/* "pyspark-shell" is not here: it is also the command of any Python script that starts its own JVM. */
static const sign main_classes[] = {
    {"org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", AG_MODE_SERVER},
    {"org.apache.spark.sql.connect.service.SparkConnectServer", AG_MODE_SERVER},
    {"org.apache.kyuubi.engine.spark.SparkSQLEngine", AG_MODE_SERVER},
    {"org.apache.hive.spark.client.RemoteDriver", AG_MODE_SERVER},
    {"spark.jobserver.JobServer", AG_MODE_SERVER},
    {"spark.jobserver.JobManager", AG_MODE_SERVER},
    {"org.apache.spark.repl.Main", AG_MODE_INTERACTIVE},
    {"org.apache.livy.rsc.driver.RSCDriverBootstrapper", AG_MODE_INTERACTIVE},
    {"org.apache.zeppelin.interpreter.remote.RemoteInterpreterServer", AG_MODE_INTERACTIVE},
    {"org.apache.toree.Main", AG_MODE_INTERACTIVE},
    {"sparklyr.Shell", AG_MODE_INTERACTIVE},
    {"sparkr-shell", AG_MODE_INTERACTIVE},
};

/* The command may be missing or redacted, but a default name still tells. */
static const sign names[] = {
    {"Thrift JDBC/ODBC Server", AG_MODE_SERVER}, {"Spark Connect server", AG_MODE_SERVER},
    {"Spark shell", AG_MODE_INTERACTIVE},        {"PySparkShell", AG_MODE_INTERACTIVE},
    {"pyspark-shell", AG_MODE_INTERACTIVE},      {"Databricks Shell", AG_MODE_INTERACTIVE},
    {"Zeppelin", AG_MODE_INTERACTIVE},
};

static bool has_word(ag_str command, const char *wanted)
{
    for (ag_str word; ag_str_split(&command, ' ', &word);)
        if (ag_str_is(word, wanted))
            return true;
    return false;
}

static ag_app_mode judge_mode(const ag_app_reader *app, ag_arena *scratch)
{
    ag_contents contents = ag_read_contents(app);
    if (contents.has_connect || contents.has_thrift)
        return AG_MODE_SERVER;
    ag_settings settings;
    if (!ag_read_unmasked(app->reader, AG_SETTINGS, AG_KEY(0), &settings, scratch))
        settings = (ag_settings){0};
    if (ag_str_is(ag_map_value(settings.spark, "spark.databricks.clusterSource"), "JOB"))
        return AG_MODE_BATCH;
    ag_str command = ag_map_value(settings.system, "sun.java.command");
    for (size_t i = 0; i < AG_COUNT(main_classes); i++)
        if (has_word(command, main_classes[i].text))
            return main_classes[i].mode;
    if (has_word(command, "org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver"))
        return has_word(command, "-e") || has_word(command, "-f") ? AG_MODE_BATCH : AG_MODE_INTERACTIVE;
    for (size_t i = 0; i < AG_COUNT(names); i++)
        if (ag_str_is(ag_store_meta_of(app->reader->store)->head.name, names[i].text))
            return names[i].mode;
    return ag_map_value(settings.spark, "spark.repl.class.outputDir").ptr ? AG_MODE_INTERACTIVE : AG_MODE_BATCH;
}

static const void *read_mode(ag_reader *reader)
{
    ag_arena scratch = {0}; /* The environment is large, and must not stay with the store. */
    ag_app_mode *mode = AG_ARENA_NEW(reader->arena, ag_app_mode, 1);
    *mode = judge_mode(&(ag_app_reader){reader}, &scratch);
    ag_arena_free(&scratch);
    return mode;
}

ag_app_mode ag_app_mode_of(const ag_app_reader *app)
{
    const ag_app_mode *mode = ag_memo(app->reader, read_mode);
    return mode ? *mode : AG_MODE_BATCH;
}
