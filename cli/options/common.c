#include "cli/options/common.h"

#include "base/log.h"
#include "catalog/fleet/cost.h"
#include "catalog/listing/job.h"
#include "cli/options/spark_settings.h"
#include "cli/options/storage_settings.h"
#include "redact/masker.h"
#include "server/api/common.h"
#include "source/webhdfs/kerberos.h"

#define AT(member) offsetof(ag_common_options, member)

ag_common_options ag_common;

const ag_option ag_common_option_rows[] = {
    {"properties-file", AG_OPTION_TEXT, AT(properties_file), "FILE", NULL,
     "Spark's settings ($SPARK_CONF_DIR/spark-defaults.conf)"},
    {"conf", AG_OPTION_TEXTS, AT(assignments), "KEY=VALUE", NULL, "one of Spark's settings; may repeat"},
    {"redact", AG_OPTION_TEXT, AT(redaction_pattern), "REGEX", AG_DEFAULT_REDACTION,
     "also mask the values of names in which this is found", .setting = "spark.redaction.regex"},
    {"redact-text", AG_OPTION_TEXT, AT(text_redaction_pattern), "REGEX", NULL,
     "also mask what this matches, in any text", .setting = "spark.redaction.string.regex"},
    {"job-rule", AG_OPTION_TEXTS, AT(job_rules), "REGEX=JOB", NULL,
     "runs with this in their name belong to that job, which may use $1; may repeat"},
    {"price", AG_OPTION_TEXTS, AT(prices), "[LABEL=VALUE:]RESOURCE=AMOUNT", NULL,
     "what an hour of a core, gib or gpu costs, such as core=0.04 or queue=spot:core=0.01; may repeat",
     .setting = "spark.afterglow.prices"},
    {"currency", AG_OPTION_TEXT, AT(currency), "NAME", NULL, "what to show beside costs, such as USD",
     .setting = "spark.afterglow.currency"},
    {"team-label", AG_OPTION_TEXTS, AT(team_labels), "LABEL", NULL,
     "what names a run's team: queue, namespace, tag, tag.NAME or a setting; may repeat",
     .setting = "spark.afterglow.teamLabels"},
    {"executor-log-url", AG_OPTION_TEXT, AT(log_links.pattern), "PATTERN", NULL,
     "link to executors' logs here, with {{ATTRIBUTE}} and {{FILE_NAME}} filled in",
     .setting = "spark.history.custom.executor.log.url"},
    {NULL, AG_OPTION_FLAG, AT(log_links.applies_to_incomplete), .default_value = "true",
     .setting = "spark.history.custom.executor.log.url.applyIncompleteApplication"},
    {"max-connections", AG_OPTION_NUMBER, AT(max_connections), "N", "100", "connections to remote storage at once",
     .min = 1, .max = UINT32_MAX},
    {NULL, AG_OPTION_FLAG, AT(uses_keytab), .setting = "spark.history.kerberos.enabled"},
    {NULL, AG_OPTION_TEXT, AT(keytab), .setting = "spark.history.kerberos.keytab"},
    {NULL, AG_OPTION_TEXT, AT(principal), .setting = "spark.history.kerberos.principal"},
    {NULL, AG_OPTION_TEXT, AT(log_names), .setting = AG_LOG_NAMES_SETTING},
    {NULL, AG_OPTION_TEXT, AT(no_scan_patterns), .setting = AG_NO_SCAN_SETTING},
    {"log-format", AG_OPTION_TEXT, AT(log_format), "FORMAT", "text", "of afterglow's own log: text or json"},
    {0},
};

bool ag_common_options_apply(ag_arena *arena, ag_error *err)
{
    ag_storage_settings_apply(&ag_common.spark_settings, ag_common.max_connections, arena);
    if (ag_common.uses_keytab && ag_common.keytab)
        ag_hdfs_use_keytab(ag_common.keytab, ag_common.principal);
    if (!strcmp(ag_common.log_format, "json"))
        ag_log_set_json();
    else if (strcmp(ag_common.log_format, "text") != 0)
        return ag_fail(err, AG_BAD_REQUEST, "--log-format takes text or json, not \"%s\"", ag_common.log_format);
    ag_common.api = (ag_api){ag_route_groups, .log_links = &ag_common.log_links};
    return ag_set_prices(ag_common.prices.items, ag_common.prices.count, ag_common.currency, err) &&
           ag_set_team_labels(ag_common.team_labels.items, ag_common.team_labels.count, err) &&
           ag_set_job_rules(ag_common.job_rules.items, ag_common.job_rules.count, err) &&
           ag_set_redaction_patterns(ag_common.redaction_pattern, ag_common.text_redaction_pattern, err);
}
