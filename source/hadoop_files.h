/* Reads core-site.xml and Hadoop's other files of settings, from where Spark's class path would have them. */
#pragma once

#include "base/properties.h"

/* Appends their properties, of which the last with a key counts. */
bool ag_hadoop_files_read(ag_arena *arena, ag_properties *properties, ag_error *err);

/* Fills in ${key}, ${env.NAME} and ${env.NAME:-default} as Hadoop does. What has no value stays as it is. */
const char *ag_hadoop_expand(const char *value, const char *(*find)(const char *key), ag_arena *arena);
