#include "insight/compare/incidental.h"

#include <ctype.h>
#include <fnmatch.h>

#include "insight/compare/drift.h"

enum { MIN_MARK = 4, MAX_NAME = 255, MILLIS_PER_SECOND = 1000, MILLIS_PER_DAY = 24 * 3600 * 1000 };

/* What Spark, a cluster manager or a platform sets anew for each run. */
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
    "sun.java.command", /* it repeats the settings, which are compared one by one */
    "user.dir",
    "java.io.tmpdir",
    "derby.stream.error.file",
    "*.pid",
};

ag_run_marks ag_run_marks_of(const ag_run *run, ag_text_map spark_settings)
{
    /* YARN's containers are named after the end of the id. */
    ag_str id =
        ag_str_starts(run->app_id, "application_") ? ag_str_from(run->app_id, strlen("application_")) : run->app_id;
    return (ag_run_marks){{id, ag_map_value(spark_settings, "spark.driver.host"),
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

/* In seconds or milliseconds. Any other large number may well be a size. */
static bool is_time_of_run(ag_str digits, const ag_run_marks *marks)
{
    enum { DIGITS_IN_SECONDS = 10, DIGITS_IN_MILLIS = 13 };
    int64_t number;
    if ((digits.len != DIGITS_IN_SECONDS && digits.len != DIGITS_IN_MILLIS) || !ag_str_to_i64(digits, &number))
        return false;
    int64_t time = digits.len == DIGITS_IN_SECONDS ? number * MILLIS_PER_SECOND : number;
    return time > marks->start_time - MILLIS_PER_DAY && time < marks->start_time + MILLIS_PER_DAY;
}

/* Of a name such as ip-10-0-3-17, which a cluster that is made for one run has in many settings. */
static size_t cloud_host_length(ag_str text)
{
    if (!ag_str_starts(text, "ip-"))
        return 0;
    size_t length = strlen("ip"), numbers = 0;
    for (; length + 1 < text.len && text.ptr[length] == '-' && isdigit((unsigned char)text.ptr[length + 1]); numbers++)
        length += 1 + count_digits(ag_str_from(text, length + 1));
    return numbers >= 4 ? length : 0;
}

/* The length of the mark, UUID, host or time that the text starts with, or 0. */
static size_t mark_length(ag_str text, const ag_run_marks *marks)
{
    size_t length = AG_MAX(ag_uuid_length(text), cloud_host_length(text));
    for (size_t i = 0; i < AG_COUNT(marks->texts); i++) {
        ag_str mark = marks->texts[i];
        if (mark.len >= MIN_MARK && mark.len <= MAX_NAME && ag_str_eq(ag_str_head(text, mark.len), mark))
            length = AG_MAX(length, mark.len);
    }
    if (length)
        return length;
    ag_str digits = ag_str_head(text, count_digits(text));
    return is_time_of_run(digits, marks) ? digits.len : 0;
}

/* Whether the two are equal but for the places where both have a mark. */
static bool differ_only_in_marks(ag_str a, const ag_run_marks *a_marks, ag_str b, const ag_run_marks *b_marks)
{
    while (a.len && b.len) {
        size_t a_step = mark_length(a, a_marks), b_step = mark_length(b, b_marks);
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

bool ag_is_incidental(const ag_difference *difference, const ag_run_marks *before, const ag_run_marks *after)
{
    return is_incidental_name(difference->name) ||
           (difference->before.ptr && difference->after.ptr &&
            differ_only_in_marks(difference->before, before, difference->after, after));
}
