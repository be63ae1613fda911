/* Why an application was slow or wasteful. Times are milliseconds: core time is cores times milliseconds. */
#pragma once

#include "schemas/cost.h"
#include "schemas/plan.h"

/* New kinds go at the end: the listing stores these numbers. */
#define AG_FINDING_KIND_VALUES(X)                          \
    X(AG_FINDING_DATA_SKEW, "dataSkew")                    \
    X(AG_FINDING_SLOW_HOST, "slowHost")                    \
    X(AG_FINDING_STRAGGLERS, "stragglers")                 \
    X(AG_FINDING_SPILL, "spill")                           \
    X(AG_FINDING_GC_PRESSURE, "gcPressure")                \
    X(AG_FINDING_OUT_OF_MEMORY, "outOfMemory")             \
    X(AG_FINDING_LOST_EXECUTORS, "lostExecutors")          \
    X(AG_FINDING_WASTED_WORK, "wastedWork")                \
    X(AG_FINDING_IDLE_EXECUTORS, "idleExecutors")          \
    X(AG_FINDING_DRIVER_GAPS, "driverGaps")                \
    X(AG_FINDING_TOO_FEW_PARTITIONS, "tooFewPartitions")   \
    X(AG_FINDING_TOO_MANY_PARTITIONS, "tooManyPartitions") \
    X(AG_FINDING_SMALL_FILES_READ, "smallFilesRead")       \
    X(AG_FINDING_SMALL_FILES_WRITTEN, "smallFilesWritten") \
    X(AG_FINDING_LARGE_BROADCAST, "largeBroadcast")        \
    X(AG_FINDING_EXPLODING_JOIN, "explodingJoin")          \
    X(AG_FINDING_UNUSED_MEMORY, "unusedMemory")            \
    X(AG_FINDING_STREAM_BEHIND, "streamBehind")            \
    X(AG_FINDING_HUNG_TASK, "hungTask")                    \
    X(AG_FINDING_PYTHON_UDF, "pythonUdf")                  \
    X(AG_FINDING_REPEATED_WORK, "repeatedWork")            \
    X(AG_FINDING_NO_PRUNING, "noPruning")                  \
    X(AG_FINDING_UNPUSHED_FILTER, "unpushedFilter")        \
    X(AG_FINDING_NARROW_REPARTITION, "narrowRepartition")  \
    X(AG_FINDING_FILE_LISTING, "fileListing")              \
    X(AG_FINDING_MISSED_BROADCAST, "missedBroadcast")      \
    X(AG_FINDING_CROSS_JOIN, "crossJoin")                  \
    X(AG_FINDING_GLOBAL_WINDOW, "globalWindow")            \
    X(AG_FINDING_UNUSED_CACHE, "unusedCache")              \
    X(AG_FINDING_EVICTED_CACHE, "evictedCache")            \
    X(AG_FINDING_UNUSED_OFF_HEAP, "unusedOffHeap")         \
    X(AG_FINDING_EXECUTOR_WAIT, "executorWait")            \
    X(AG_FINDING_CORE_WAIT, "coreWait")
AG_DECLARE_ENUM(finding_kind, AG_FINDING_KIND_VALUES);

enum { AG_FINDING_KINDS = sizeof((char[]){AG_FINDING_KIND_VALUES(AG_AS_CONSTANT)}) };
_Static_assert(AG_FINDING_KINDS <= 64, "A set of kinds is the bits of one word.");

const char *ag_finding_title(ag_finding_kind kind); /* such as "Data skew" */

/* A share is from 0 to 1, and a ratio is how many times. */
#define AG_FIGURE_UNIT_VALUES(X) \
    X(AG_UNIT_COUNT, "count")    \
    X(AG_UNIT_BYTES, "bytes")    \
    X(AG_UNIT_MILLIS, "ms")      \
    X(AG_UNIT_RATIO, "ratio")    \
    X(AG_UNIT_SHARE, "share")
AG_DECLARE_ENUM(figure_unit, AG_FIGURE_UNIT_VALUES);

/* `name` is for people, such as "slowest task", and `text` is the value with its unit, such as "4.2 min". */
#define AG_FIGURE_FIELDS(X)         \
    X(name, "name", str, 0)         \
    X(value, "value", number, 0)    \
    X(unit, "unit", figure_unit, 0) \
    X(text, "text", str, 0)
AG_DECLARE(figure, AG_FIGURE_FIELDS);

/* One of: a stage attempt, or a task of it; a job; an SQL execution, or a node of its plan; an executor; a streaming
 * run. `label` names it, such as "task 812 of stage 4". */
#define AG_FINDING_LINK_FIELDS(X)                  \
    X(label, "label", str, 0)                      \
    X(job, "jobId", i64, AG_OPTIONAL)              \
    X(stage, "stageId", i64, AG_OPTIONAL)          \
    X(attempt, "stageAttemptId", i64, AG_OPTIONAL) \
    X(task, "taskId", i64, AG_OPTIONAL)            \
    X(sql_id, "sqlExecutionId", i64, AG_OPTIONAL)  \
    X(node, "nodeId", i64, AG_OPTIONAL)            \
    X(executor, "executorId", str, AG_OPTIONAL)    \
    X(run_id, "runId", str, AG_OPTIONAL)
AG_DECLARE(finding_link, AG_FINDING_LINK_FIELDS);

/* Estimates of what mending the finding would save, over all its `occurrences`. `share` is the rank: the larger of
 * `wallTime` over the application's duration and `coreTime` over the core time held. `saving` is the same
 * in all resources, the driver's among them. */
#define AG_FINDING_COST_FIELDS(X)         \
    X(kind, "kind", finding_kind, 0)      \
    X(occurrences, "occurrences", i64, 0) \
    X(wall_time, "wallTime", i64, 0)      \
    X(core_time, "coreTime", i64, 0)      \
    X(share, "share", f64, 0)             \
    X(saving, "saving", charge, 0)
AG_DECLARE(finding_cost, AG_FINDING_COST_FIELDS);

/* A change to a `setting`, or else to the code. `current` is the setting's value in this run, or the code as the plan
 * shows it; it is absent if there was none. `isDefault` tells that the run left the setting to Spark. */
#define AG_REMEDY_FIELDS(X)                 \
    X(setting, "setting", str, AG_OPTIONAL) \
    X(current, "current", str, AG_OPTIONAL) \
    X(is_default, "isDefault", flag, 0)     \
    X(proposed, "proposed", str, 0)
AG_DECLARE(remedy, AG_REMEDY_FIELDS);

/* A finding covers one place in the program, or all its kind's minor places. All but the cost is that of a costliest
 * occurrence. `changes` belong together, and there are none where the log supports none. */
#define AG_FINDING_FIELDS(X)                       \
    X(cost, "cost", finding_cost, AG_FLAT)         \
    X(title, "title", str, 0)                      \
    X(statement, "statement", str, 0)              \
    X(call_site, "callSite", str, AG_OPTIONAL)     \
    X(operator_name, "operator", str, AG_OPTIONAL) \
    X(table, "table", str, AG_OPTIONAL)            \
    X(keys, "keys", str_list, AG_OPTIONAL)         \
    X(figures, "figures", figure_list, 0)          \
    X(links, "links", finding_link_list, 0)        \
    X(next_step, "nextStep", str, 0)               \
    X(changes, "changes", remedy_list, 0)
AG_DECLARE(finding, AG_FINDING_FIELDS);

/* `held` is the executors' cores times their lives. Tasks `used` some of it, and the rest was `idle`. Of what was used,
 * `wasted` went to attempts that failed, were killed or had to be repeated. */
#define AG_CORE_ACCOUNT_FIELDS(X) \
    X(held, "held", i64, 0)       \
    X(used, "used", i64, 0)       \
    X(idle, "idle", i64, 0)       \
    X(wasted, "wasted", i64, 0)
AG_DECLARE(core_account, AG_CORE_ACCOUNT_FIELDS);

/* How large a run was, and how much memory it was seen to need. A peak is that of the fullest executor of the default
 * profile, in bytes, and 0 without enough samples. `mayLackMemory`: it spilled, collected much garbage, ran out of
 * memory or lost an executor. */
#define AG_FOOTPRINT_FIELDS(X)               \
    X(cores, "cores", i64, 0)                \
    X(heap, "heapPeak", i64, 0)              \
    X(off_heap, "offHeapPeak", i64, 0)       \
    X(beyond_heap, "beyondHeapPeak", i64, 0) \
    X(driver_heap, "driverHeapPeak", i64, 0) \
    X(may_lack_memory, "mayLackMemory", flag, 0)
AG_DECLARE(footprint, AG_FOOTPRINT_FIELDS);

/* Both lists have the costliest first. `findingTotals` has the sum of each kind. `coreTime` is absent if the log was
 * compacted, or lacks many of its stages. `tables` and the profile's operators cover the longest queries, which are all
 * unless `arePlansSampled`. With `areSavingsSimulated`, the findings were mended one after another in a simulation of
 * the run, so their savings add up. Otherwise each is an estimate of its own. */
#define AG_FINDINGS_FIELDS(X)                                \
    X(items, "findings", finding_list, 0)                    \
    X(totals, "findingTotals", finding_cost_list, 0)         \
    X(cores, "coreTime", core_account_ref, AG_OPTIONAL)      \
    X(charge, "charge", charge_ref, AG_OPTIONAL)             \
    X(currency, "currency", str, AG_OPTIONAL)                \
    X(are_savings_simulated, "areSavingsSimulated", flag, 0) \
    X(footprint, "footprint", footprint, AG_HIDDEN)          \
    X(users, "users", cost_part_list, AG_HIDDEN)             \
    X(holdings, "holdings", holdings_ref, AG_HIDDEN)         \
    X(profile, "profile", time_profile, 0)                   \
    X(tables, "tables", table_use_list, 0)                   \
    X(are_plans_sampled, "arePlansSampled", flag, 0)
AG_DECLARE(findings, AG_FINDINGS_FIELDS);

/* Gives the run its `charge`, and each saving its cost. */
void ag_price_findings(ag_findings *findings, ag_prices prices, ag_arena *arena);

/* A stage attempt, or without `stageId` a stretch in which no stage ran. `duration` is its part of the path. A
 * stage's wait for its first task is a step of its own, which `waitsFor` "executors" or "cores". */
#define AG_PATH_STEP_FIELDS(X)                     \
    X(start, "startTime", date, 0)                 \
    X(duration, "duration", i64, 0)                \
    X(name, "name", str, 0)                        \
    X(job, "jobId", i64, AG_OPTIONAL)              \
    X(stage, "stageId", i64, AG_OPTIONAL)          \
    X(attempt, "stageAttemptId", i64, AG_OPTIONAL) \
    X(sql_id, "sqlExecutionId", i64, AG_OPTIONAL)  \
    X(waits_for, "waitsFor", str, AG_OPTIONAL)
AG_DECLARE(path_step, AG_PATH_STEP_FIELDS);

/* What the application's end waited for: `stageTime` and `driverTime` add up to `duration`. `steps` has the longest of
 * the `stepCount` steps, in the order of time. `unknownTime` is the part of `driverTime` that the log does not show:
 * stages are missing there, or it comes after the last event. `waitTime` is the part of `stageTime` that stages
 * waited for executors or free cores. */
#define AG_CRITICAL_PATH_FIELDS(X)         \
    X(duration, "duration", i64, 0)        \
    X(stage_time, "stageTime", i64, 0)     \
    X(driver_time, "driverTime", i64, 0)   \
    X(unknown_time, "unknownTime", i64, 0) \
    X(wait_time, "waitTime", i64, 0)       \
    X(step_count, "stepCount", i64, 0)     \
    X(steps, "steps", path_step_list, 0)
AG_DECLARE(critical_path, AG_CRITICAL_PATH_FIELDS);
