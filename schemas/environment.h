#pragma once

#include "schemas/schema.h"

#define AG_EXECUTOR_REQUEST_FIELDS(X)    \
    X(name, "resourceName", str, 0)      \
    X(amount, "amount", i64, 0)          \
    X(script, "discoveryScript", str, 0) \
    X(vendor, "vendor", str, 0)
AG_DECLARE(executor_request, AG_EXECUTOR_REQUEST_FIELDS);

#define AG_TASK_REQUEST_FIELDS(X)   \
    X(name, "resourceName", str, 0) \
    X(amount, "amount", f64, 0)
AG_DECLARE(task_request, AG_TASK_REQUEST_FIELDS);

#define AG_PROFILE_FIELDS(X)                                           \
    X(id, "id", i64, 0)                                                \
    X(executor_requests, "executorResources", executor_request_map, 0) \
    X(task_requests, "taskResources", task_request_map, 0)
AG_DECLARE(profile, AG_PROFILE_FIELDS);

#define AG_RUNTIME_FIELDS(X)                         \
    X(java_version, "javaVersion", str, AG_OPTIONAL) \
    X(java_home, "javaHome", str, AG_OPTIONAL)       \
    X(scala_version, "scalaVersion", str, AG_OPTIONAL)
AG_DECLARE(runtime, AG_RUNTIME_FIELDS);

/* As it is logged and stored, which is not sorted. */
#define AG_SETTINGS_FIELDS(X)                              \
    X(jvm, "JVM Information", text_map, 0)                 \
    X(spark, "Spark Properties", text_map, AG_SETTING)     \
    X(hadoop, "Hadoop Properties", text_map, AG_SETTING)   \
    X(system, "System Properties", text_map, AG_SETTING)   \
    X(metrics, "Metrics Properties", text_map, AG_SETTING) \
    X(classpath, "Classpath Entries", text_map, 0)
AG_DECLARE(settings, AG_SETTINGS_FIELDS);

/* Each section is a list of [key, value] pairs. */
#define AG_ENVIRONMENT_FIELDS(X)                       \
    X(runtime, "runtime", runtime, 0)                  \
    X(spark, "sparkProperties", str_list_list, 0)      \
    X(hadoop, "hadoopProperties", str_list_list, 0)    \
    X(system, "systemProperties", str_list_list, 0)    \
    X(metrics, "metricsProperties", str_list_list, 0)  \
    X(classpath, "classpathEntries", str_list_list, 0) \
    X(profiles, "resourceProfiles", profile_list, 0)
AG_DECLARE(environment, AG_ENVIRONMENT_FIELDS);
