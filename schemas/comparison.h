/* What changed from one run to another. Times are milliseconds. */
#pragma once

#include "schemas/finding.h"
#include "schemas/listing.h"

/* The last two are known only of a whole run. */
#define AG_QUANTITY_VALUES(X)                         \
    X(AG_QUANTITY_DURATION, "duration")               \
    X(AG_QUANTITY_TASK_TIME, "taskTime")              \
    X(AG_QUANTITY_GC_TIME, "gcTime")                  \
    X(AG_QUANTITY_INPUT, "inputBytes")                \
    X(AG_QUANTITY_OUTPUT, "outputBytes")              \
    X(AG_QUANTITY_SHUFFLE_READ, "shuffleReadBytes")   \
    X(AG_QUANTITY_SHUFFLE_WRITE, "shuffleWriteBytes") \
    X(AG_QUANTITY_MEMORY_SPILL, "memoryBytesSpilled") \
    X(AG_QUANTITY_DISK_SPILL, "diskBytesSpilled")     \
    X(AG_QUANTITY_TASKS, "succeededTasks")            \
    X(AG_QUANTITY_FAILED_TASKS, "failedTasks")        \
    X(AG_QUANTITY_EXECUTORS, "executors")             \
    X(AG_QUANTITY_CORE_TIME, "coreTime")
AG_DECLARE_ENUM(quantity, AG_QUANTITY_VALUES);

enum { AG_QUANTITIES = sizeof((char[]){AG_QUANTITY_VALUES(AG_AS_CONSTANT)}) };

/* `label` names the quantity for people. */
#define AG_CHANGE_FIELDS(X)              \
    X(quantity, "quantity", quantity, 0) \
    X(label, "label", str, 0)            \
    X(unit, "unit", figure_unit, 0)      \
    X(before, "before", i64, 0)          \
    X(after, "after", i64, 0)            \
    X(is_above_noise, "aboveNoise", flag, 0)
AG_DECLARE(change, AG_CHANGE_FIELDS);

/* A session's setting is one that the program made while it ran, as its queries show. */
#define AG_SETTING_SECTION_VALUES(X)     \
    X(AG_SECTION_SPARK, "spark")         \
    X(AG_SECTION_SESSION, "session")     \
    X(AG_SECTION_HADOOP, "hadoop")       \
    X(AG_SECTION_SYSTEM, "system")       \
    X(AG_SECTION_METRICS, "metrics")     \
    X(AG_SECTION_RUNTIME, "runtime")     \
    X(AG_SECTION_CLASSPATH, "classpath") \
    X(AG_SECTION_COMMAND, "command")
AG_DECLARE_ENUM(setting_section, AG_SETTING_SECTION_VALUES);

/* A setting, a version or a part of the command. A side is absent if that run does not have it. */
#define AG_DIFFERENCE_FIELDS(X)               \
    X(name, "name", str, 0)                   \
    X(section, "section", setting_section, 0) \
    X(before, "before", str, AG_OPTIONAL)     \
    X(after, "after", str, AG_OPTIONAL)
AG_DECLARE(difference, AG_DIFFERENCE_FIELDS);

/* How often a plan has an operator. */
#define AG_OPERATOR_CHANGE_FIELDS(X) \
    X(name, "name", str, 0)          \
    X(before, "before", i64, 0)      \
    X(after, "after", i64, 0)
AG_DECLARE(operator_change, AG_OPERATOR_CHANGE_FIELDS);

/* `operators` has the joins first, and is empty if only their order has changed. */
#define AG_PLAN_CHANGE_FIELDS(X)  \
    X(summary, "summary", str, 0) \
    X(operators, "operators", operator_change_list, 0)
AG_DECLARE(plan_change, AG_PLAN_CHANGE_FIELDS);

/* An SQL execution, or a stage with all its attempts, of which `attemptId` is the last. */
#define AG_COMPARED_PART_FIELDS(X)                \
    X(id, "id", i64, 0)                           \
    X(attempt, "attemptId", i64, AG_OPTIONAL)     \
    X(sql_id, "sqlExecutionId", i64, AG_OPTIONAL) \
    X(title, "title", str, 0)                     \
    X(status, "status", str, 0)                   \
    X(duration, "duration", i64, 0)               \
    X(task_time, "taskTime", i64, 0)
AG_DECLARE(compared_part, AG_COMPARED_PART_FIELDS);

#define AG_LIKENESS_VALUES(X)                  \
    X(AG_SAME_CALL_SITE, "callSite")           \
    X(AG_SIMILAR_CALL_SITE, "similarCallSite") \
    X(AG_SAME_SHAPE, "shape")
AG_DECLARE_ENUM(likeness, AG_LIKENESS_VALUES);

/* For a stage these are its numbers of partitions. For a query they are the shuffles that only one side has. */
#define AG_PARTITIONING_CHANGE_FIELDS(X) \
    X(before, "before", str, 0)          \
    X(after, "after", str, 0)
AG_DECLARE(partitioning_change, AG_PARTITIONING_CHANGE_FIELDS);

/* `changes` has only those above the noise floor. */
#define AG_COMPARED_PAIR_FIELDS(X)                \
    X(before, "before", compared_part, 0)         \
    X(after, "after", compared_part, 0)           \
    X(likeness, "matchedBy", likeness, 0)         \
    X(changes, "changes", change_list, 0)         \
    X(plan, "plan", plan_change_ref, AG_OPTIONAL) \
    X(partitioning, "partitioning", partitioning_change_ref, AG_OPTIONAL)
AG_DECLARE(compared_pair, AG_COMPARED_PAIR_FIELDS);

/* `items` are the longest of them. */
#define AG_UNMATCHED_PARTS_FIELDS(X) \
    X(total, "total", i64, 0)        \
    X(items, "items", compared_part_list, 0)
AG_DECLARE(unmatched_parts, AG_UNMATCHED_PARTS_FIELDS);

/* Of the `matched` pairs, so many have `changed`. `pairs` has the largest changes, in order. */
#define AG_COMPARED_PARTS_FIELDS(X)                  \
    X(matched, "matched", i64, 0)                    \
    X(changed, "changed", i64, 0)                    \
    X(pairs, "pairs", compared_pair_list, 0)         \
    X(only_before, "onlyBefore", unmatched_parts, 0) \
    X(only_after, "onlyAfter", unmatched_parts, 0)
AG_DECLARE(compared_parts, AG_COMPARED_PARTS_FIELDS);

/* `failedJobIds` has the first few. */
#define AG_COMPARED_RUN_FIELDS(X) \
    X(run, "run", run, AG_FLAT)   \
    X(failed_job_ids, "failedJobIds", i64_list, 0)
AG_DECLARE(compared_run, AG_COMPARED_RUN_FIELDS);

/* `totals` has every quantity, changed or not, but only the duration if a log was compacted or lacks many of its
 * stages. `command` may have the driver's `program` and its `arguments`. `ignoredSettings` differ too, but only as they
 * do on every run. */
#define AG_COMPARISON_FIELDS(X)                         \
    X(before, "before", compared_run, 0)                \
    X(after, "after", compared_run, 0)                  \
    X(totals, "totals", change_list, 0)                 \
    X(command, "command", difference_list, 0)           \
    X(versions, "versions", difference_list, 0)         \
    X(settings, "settings", difference_list, 0)         \
    X(ignored_settings, "ignoredSettings", str_list, 0) \
    X(queries, "queries", compared_parts, 0)            \
    X(stages, "stages", compared_parts, 0)
AG_DECLARE(comparison, AG_COMPARISON_FIELDS);
