/* Spark's settings, from where its History Server takes them. */
#pragma once

#include "cli/options/option.h"

#define AG_LOG_DIRECTORY_SETTING "spark.history.fs.logDirectory"
#define AG_LOG_NAMES_SETTING "spark.history.fs.logDirectory.names"
#define AG_NO_SCAN_SETTING "spark.history.fs.update.scanDisabledPathPatterns"

/* Reads the file, then $SPARK_HISTORY_OPTS, then the assignments; the later wins. If *file is NULL, it becomes
 * spark-defaults.conf in $SPARK_CONF_DIR or $SPARK_HOME/conf, should that exist. */
bool ag_spark_settings_read(const char **file, ag_words assignments, ag_arena *arena, ag_properties *settings,
                            ag_error *err);
