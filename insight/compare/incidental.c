#include "insight/compare/incidental.h"

#include <ctype.h>
#include <fnmatch.h>

#include "insight/compare/text_hash.h"

enum { MIN_ID = 4, MAX_NAME = 255, MILLIS_PER_SECOND = 1000, MILLIS_PER_DAY = 24 * 3600 * 1000 };

/* Spark, a cluster manager or a platform sets these anew for each run. */
static const char *const names[] = {
    "spark.app.id",
    "spark.app.attempt.id",
    "spark.app.name",
    "spark.app.startTime",
    "spark.app.submitTime",
    "spark.app.initial.*.urls",
    "spark.driver.host",
    "spark.driver.port",
    "spark.driver.bindAddress",
    "spark.driver.appUIAddress",
    "spark.ui.port",
    "spark.ui.proxyBase",
    "spark.repl.class.*",
    "spark.fileserver.uri",
    "spark.httpBroadcast.uri",
    "spark.*Store.folderName",
    "spark.yarn.app.*",
    "spark.yarn.tags",
    "spark.yarn.cache.*",
    "*.AmIpFilter.param.*",
    "spark.executorEnv.*_POD_IP",
    "spark.kubernetes.driver.pod.name",
    "spark.kubernetes.executor.podNamePrefix",
    "spark.kubernetes.*.label.*[-_]id",
    "spark.kubernetes.*.label.*app-name",
    "spark.databricks.clusterUsageTags.*Id",
    "spark.databricks.clusterUsageTags.*Ip",
    "spark.databricks.clusterUsageTags.*Dns",
    "spark.databricks.clusterUsageTags.*Time",
    "spark.databricks.clusterUsageTags.clusterName",
    "spark.databricks.clusterUsageTags.clusterAllTags",
    "spark.databricks.sparkContextId",
    "spark.r.sql.derby.temp.dir",
    "sun.java.command", /* Its arguments and settings are compared one by one. */
    "user.dir",
    "java.io.tmpdir",
    "derby.stream.error.file",
    "*.pid",
};

ag_run_ids ag_run_ids_of(const ag_run *run, ag_text_map spark_settings)
{
    /* YARN's containers are named after the end of the id. */
    ag_str id =
        ag_str_starts(run->app_id, "application_") ? ag_str_from(run->app_id, strlen("application_")) : run->app_id;
    return (ag_run_ids){{id, ag_map_value(spark_settings, "spark.driver.host"),
                         ag_map_value(spark_settings, "spark.kubernetes.driver.pod.name"),
                         ag_map_value(spark_settings, "spark.kubernetes.executor.podNamePrefix"),
                         ag_map_value(spark_settings, "spark.driver.bindAddress")},
                        run->start_time};
}

static bool is_incidental_name(ag_str name)
{
    char terminated[MAX_NAME + 1] = {0};
    if (!name.len || name.len > MAX_NAME)
        return false;
    memcpy(terminated, name.ptr, name.len);
    for (size_t i = 0; i < AG_COUNT(names); i++)
        if (!fnmatch(names[i], terminated, 0))
            return true;
    return false;
}

static size_t count_digits(ag_str text)
{
    size_t count = 0;
    while (count < text.len && isdigit((unsigned char)text.ptr[count]))
        count++;
    return count;
}

/* A time in seconds or milliseconds counts only near the run's start. Any other large number may be a size. */
static bool is_time_of_run(ag_str digits, const ag_run_ids *ids)
{
    enum { DIGITS_IN_SECONDS = 10, DIGITS_IN_MILLIS = 13 };
    int64_t number;
    if ((digits.len != DIGITS_IN_SECONDS && digits.len != DIGITS_IN_MILLIS) || !ag_str_to_i64(digits, &number))
        return false;
    int64_t time = digits.len == DIGITS_IN_SECONDS ? number * MILLIS_PER_SECOND : number;
    return time > ids->start_time - MILLIS_PER_DAY && time < ids->start_time + MILLIS_PER_DAY;
}

/* A cluster that is made for one run has host names such as ip-10-0-3-17 in many settings. */
static size_t cloud_host_length(ag_str text)
{
    if (!ag_str_starts(text, "ip-"))
        return 0;
    size_t length = strlen("ip"), numbers = 0;
    for (; length + 1 < text.len && text.ptr[length] == '-' && isdigit((unsigned char)text.ptr[length + 1]); numbers++)
        length += 1 + count_digits(ag_str_from(text, length + 1));
    return numbers >= 4 ? length : 0;
}

/* Returns the length of the id, UUID, host name or time that the text starts with, or 0. */
static size_t id_length(ag_str text, const ag_run_ids *ids)
{
    size_t length = AG_MAX(ag_uuid_length(text), cloud_host_length(text));
    for (size_t i = 0; i < AG_COUNT(ids->texts); i++) {
        ag_str id = ids->texts[i];
        if (id.len >= MIN_ID && id.len <= MAX_NAME && ag_str_eq(ag_str_head(text, id.len), id))
            length = AG_MAX(length, id.len);
    }
    if (length)
        return length;
    ag_str digits = ag_str_head(text, count_digits(text));
    return is_time_of_run(digits, ids) ? digits.len : 0;
}

static bool differ_only_in_ids(ag_str a, const ag_run_ids *a_ids, ag_str b, const ag_run_ids *b_ids)
{
    while (a.len && b.len) {
        size_t a_step = id_length(a, a_ids), b_step = id_length(b, b_ids);
        if (!a_step || !b_step) {
            a_step = b_step = AG_MAX(count_digits(a), 1);
            if (!ag_str_eq(ag_str_head(a, a_step), ag_str_head(b, b_step)))
                return false;
        }
        a = ag_str_from(a, a_step);
        b = ag_str_from(b, b_step);
    }
    return !a.len && !b.len;
}

bool ag_is_incidental(const ag_difference *difference, const ag_run_ids *before, const ag_run_ids *after)
{
    return is_incidental_name(difference->name) ||
           (difference->before.ptr && difference->after.ptr &&
            differ_only_in_ids(difference->before, before, difference->after, after));
}
