/* Hadoop's settings and the environment, as the backends read them. */
#pragma once

#include "base/arena.h"
#include "source/core/message.h"

/* Both last as long as the process, and may be NULL. */
void ag_hadoop_settings_init(const char *(*find)(const char *name), const ag_error *problem);

/* Fails if Hadoop's files could not be read. Only what needs them asks, so local logs can be read all the same. */
bool ag_hadoop_settings_check(ag_error *err);

/* A Hadoop setting such as "fs.s3a.endpoint", given with or without "spark.hadoop." before it. NULL if it is not set,
 * or empty. It lasts as long as the process. */
const char *ag_hadoop_setting(const char *format, ...) AG_PRINTF(1);

const char *ag_getenv(const char *name); /* Unlike getenv, it returns NULL for an empty value. */

/* The first that is not NULL. Those after it are not evaluated, so their settings do not count as read. */
#define AG_EITHER(first, second) ((first) ?: (second))

typedef enum { AG_COUNT_SETTING, AG_MILLIS_SETTING, AG_SECONDS_SETTING, AG_BYTES_SETTING } ag_setting_unit;

/* Both leave the value as it is if the text is NULL. The unit is that of a bare number, and a time is given back in
 * milliseconds. */
bool ag_setting_parse_flag(const char *name, const char *text, bool *value, ag_error *err);
bool ag_setting_parse_amount(const char *name, const char *text, ag_setting_unit unit, int64_t *value, ag_error *err);

/* The settings in which one of Hadoop's clients takes its limits. Each has names with spaces between, of which the
 * first that is set counts, or is NULL. */
typedef struct {
    const char *retries, *throttled_retries;
    const char *first_pause, *first_throttled_pause, *max_pause;
    const char *connect_timeout, *read_timeout, *request_timeout;
} ag_limit_names;

/* Looks a setting up, with whatever overrides it for one bucket or account. */
typedef const char *ag_setting_finder(const void *context, const char *name);

/* Sets the limits that are given, in the request that a backend copies for each of its own. Without a finder, the names
 * are looked up as they are. */
bool ag_limits_read(const ag_limit_names *names, ag_setting_finder *find, const void *context,
                    ag_client_request *defaults, ag_error *err);

/* What an object store's requests have unless a setting says otherwise. These are Hadoop's for S3. */
#define AG_OBJECT_STORE_DEFAULTS ((ag_client_request){.max_throttled_tries = 21, .connect_millis = 30 * (int64_t)1000})
