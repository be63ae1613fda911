/* The columns of SQL's tables that no summary keeps, and how the tables are described to a client. */
#pragma once

#include "schemas/details.h"
#include "schemas/session.h"

/* ---- a run's row, in parts that are each worked out only if a statement reads them; an absent number is NaN ---- */

#define AG_RUN_KEY_COLUMNS(X)           \
    X(run_id, str, "the id of the run") \
    X(attempt_id, str, "its attempt, if the cluster manager numbers them")
AG_DECLARE_ROW(run_key, AG_RUN_KEY_COLUMNS);

#define AG_RUN_NAME_COLUMNS(X)                                             \
    X(id, str, "the application's id")                                     \
    X(attempt_id, str, "its attempt, if the cluster manager numbers them") \
    X(name, str, "the application's name")                                 \
    X(job, str, "the recurring job that it is a run of")                   \
    X(user, str, "who ran it")
AG_DECLARE_ROW(run_names, AG_RUN_NAME_COLUMNS);

#define AG_RUN_TEAM_COLUMNS(X) X(team, str, "by its labels, such as its queue")
AG_DECLARE_ROW(run_team, AG_RUN_TEAM_COLUMNS);

#define AG_RUN_STANDING_COLUMNS(X)                 \
    X(outcome, outcome, "how it ended")            \
    X(verdict, verdict, "the same in more detail") \
    X(confidence, confidence, "how sure the outcome is")
AG_DECLARE_ROW(run_standing, AG_RUN_STANDING_COLUMNS);

#define AG_RUN_CAUSE_COLUMNS(X) X(cause, str, "one line on its failure")
AG_DECLARE_ROW(run_cause, AG_RUN_CAUSE_COLUMNS);

#define AG_RUN_LOG_COLUMNS(X)                                                                              \
    X(start_time, date, "when it started")                                                                 \
    X(end_time, date, "when it ended, if its log has an end")                                              \
    X(duration, i64, "up to its end, or its last event")                                                   \
    X(attempts, i64, "how many attempts the row covers")                                                   \
    X(log_bytes, i64, "the size of its logs")                                                              \
    X(summarised, flag, "if not, its figures are NULL, its outcome is provisional, and it has no details") \
    X(spark_version, str, "such as 3.5.1; the oldest logs do not say")                                     \
    X(spark_major, i64, "its first number")                                                                \
    X(spark_minor, i64, "its second number")
AG_DECLARE_ROW(run_log, AG_RUN_LOG_COLUMNS);

#define AG_RUN_HOURS_COLUMNS(X)                                                             \
    X(core_hours, f64, "what its executors held; NULL if the log does not show that")       \
    X(used_core_hours, f64, "the part that tasks used")                                     \
    X(idle_core_hours, f64, "the rest")                                                     \
    X(wasted_core_hours, f64, "used by attempts that failed, were killed or were repeated") \
    X(driver_core_hours, f64, "what its driver held besides")                               \
    X(memory_gib_hours, f64, "the memory that executors and driver held")                   \
    X(gpu_hours, f64, "their GPUs")                                                         \
    X(cost, f64, "all that at today's prices; NULL without prices")
AG_DECLARE_ROW(run_hours, AG_RUN_HOURS_COLUMNS);

#define AG_SAVING_COLUMNS(X) X(cost, f64, "what mending it saves at today's prices; NULL without prices")
AG_DECLARE_ROW(saving_row, AG_SAVING_COLUMNS);

/* ---- the rows that are read from a store ---- */

#define AG_TASK_COLUMNS(X)                                                        \
    X(task_id, i64, "Spark's id of this task attempt")                            \
    X(stage_id, i64, "its stage")                                                 \
    X(stage_attempt, i64, "that stage's attempt")                                 \
    X(task_index, i64, "its place in the stage")                                  \
    X(task_attempt, i64, "from 0")                                                \
    X(status, task_status, "how it ended")                                        \
    X(executor_id, str, "where it ran")                                           \
    X(host, str, "that executor's host")                                          \
    X(locality, str, "how near its data was")                                     \
    X(speculative, flag, "whether it was a speculative copy")                     \
    X(start_time, date, "when it was launched")                                   \
    X(duration, i64, "up to its end, or its stage's")                             \
    X(run_time, i64, "its own work; this and all below are NULL without metrics") \
    X(cpu_time, i64, "its processor time")                                        \
    X(gc_time, i64, "its time in garbage collection")                             \
    X(fetch_wait_time, i64, "its wait for shuffle blocks")                        \
    X(peak_memory_bytes, i64, "its peak of execution memory")                     \
    X(input_bytes, i64, "read from storage or a cache")                           \
    X(input_records, i64, "the same in records")                                  \
    X(output_bytes, i64, "written to storage")                                    \
    X(output_records, i64, "the same in records")                                 \
    X(shuffle_read_bytes, i64, "read from shuffles")                              \
    X(shuffle_read_records, i64, "the same in records")                           \
    X(shuffle_write_bytes, i64, "written to shuffles")                            \
    X(shuffle_write_records, i64, "the same in records")                          \
    X(memory_spilled_bytes, i64, "the size in memory of what it spilled")         \
    X(disk_spilled_bytes, i64, "the size on disk of what it spilled")             \
    X(error, str, "one line on why it failed")
AG_DECLARE_ROW(sql_task_row, AG_TASK_COLUMNS);

#define AG_JOB_COLUMNS(X)                                  \
    X(job_id, i64, "Spark's job id")                       \
    X(query_id, i64, "its query")                          \
    X(status, job_status, "how it ended")                  \
    X(name, str, "its call site")                          \
    X(description, str, "as the program gave it")          \
    X(job_group, str, "as the program gave it")            \
    X(start_time, date, "when it was submitted")           \
    X(duration, i64, "up to its end, or the log's")        \
    X(stages, i64, "its stages, with the skipped ones")    \
    X(skipped_stages, i64, "those whose results it found") \
    X(tasks, i64, "its task attempts")                     \
    X(failed_tasks, i64, "those that failed")              \
    X(error, str, "one line on why it failed")
AG_DECLARE_ROW(job_row, AG_JOB_COLUMNS);

#define AG_EXECUTOR_COLUMNS(X)                                     \
    X(executor_id, str, "a number, or driver")                     \
    X(host, str, "where it ran")                                   \
    X(cores, i64, "0 if it ran no tasks, or the log does not say") \
    X(start_time, date, "when it was added")                       \
    X(end_time, date, "when it was removed")                       \
    X(lost, flag, "it left without having been given back")        \
    X(reason, str, "one line on why it was removed")               \
    X(peak_heap_bytes, i64, "the most heap that it reported")      \
    X(work, work_row, NULL)
AG_DECLARE_ROW(sql_executor_row, AG_EXECUTOR_COLUMNS);

#define AG_PLAN_NODE_COLUMNS(X)                                      \
    X(query_id, i64, "its query")                                    \
    X(node_id, i64, "its place in that query's final plan")          \
    X(parent_node_id, i64, "the node that it gives its rows to")     \
    X(name, str, "as Spark names it")                                \
    X(kind, operator_kind, "what it does, whatever the engine")      \
    X(description, str, "the start of its text")                     \
    X(table_name, str, "the table or path that it reads or writes")  \
    X(own_time, i64, "its share of the task time, partly estimated") \
    X(rows_in, i64, "the rows that it took")                         \
    X(rows_out, i64, "the rows that it gave")                        \
    X(bytes, i64, "read, written, shuffled or broadcast")            \
    X(spilled_bytes, i64, "what it spilled")
AG_DECLARE_ROW(plan_node_row, AG_PLAN_NODE_COLUMNS);

#define AG_OPERATION_COLUMNS(X)                            \
    X(operation_id, str, "its id")                         \
    X(session_id, str, "its session")                      \
    X(session_user, str, "who sent it")                    \
    X(status, operation_outcome, "how it ended")           \
    X(statement, str, "the start of its text")             \
    X(start_time, date, "when it started")                 \
    X(duration, i64, "up to its result, or the log's end") \
    X(rows_out, i64, "the rows that it produced")          \
    X(error, str, "one line on why it failed")
AG_DECLARE_ROW(operation_row, AG_OPERATION_COLUMNS);

#define AG_PROGRESS_COLUMNS(X)                                \
    X(stream_id, str, "the streaming query's id")             \
    X(stream_run_id, str, "the id of this start of it")       \
    X(name, str, "its name")                                  \
    X(batch_id, i64, "the batch's number")                    \
    X(start_time, date, "when it was triggered")              \
    X(duration, i64, "how long it took")                      \
    X(rows_in, i64, "the rows that it read")                  \
    X(rows_out, i64, "those that it wrote, if the sink says") \
    X(state_rows, i64, "the rows in its state")               \
    X(state_bytes, i64, "the memory that those take")
AG_DECLARE_ROW(progress_row, AG_PROGRESS_COLUMNS);

#define AG_RDD_COLUMNS(X)                            \
    X(rdd_id, i64, "its id")                         \
    X(name, str, "the start of its name")            \
    X(storage_level, str, "how it is cached")        \
    X(partitions, i64, "how many it has")            \
    X(cached_partitions, i64, "how many are cached") \
    X(memory_bytes, i64, "their size in memory")     \
    X(disk_bytes, i64, "their size on disk")
AG_DECLARE_ROW(rdd_row, AG_RDD_COLUMNS);

/* ---- as shown ---- */

/* `type` is INTEGER, REAL, TEXT, BOOLEAN or TIMESTAMP. A column that has `values` holds no others. */
#define AG_QUERY_COLUMN_FIELDS(X)         \
    X(name, "name", str, 0)               \
    X(type, "type", str, 0)               \
    X(description, "description", str, 0) \
    X(values, "values", str_list, AG_OPTIONAL)
AG_DECLARE(query_column, AG_QUERY_COLUMN_FIELDS);

/* A table that `readsStores` has rows only for the runs that a statement picks by `run_id`. */
#define AG_QUERY_TABLE_FIELDS(X)            \
    X(name, "name", str, 0)                 \
    X(description, "description", str, 0)   \
    X(reads_stores, "readsStores", flag, 0) \
    X(columns, "columns", query_column_list, 0)
AG_DECLARE(query_table, AG_QUERY_TABLE_FIELDS);

#define AG_QUESTION_FIELDS(X) \
    X(name, "name", str, 0)   \
    X(title, "title", str, 0) \
    X(sql, "sql", str, 0)
AG_DECLARE(question, AG_QUESTION_FIELDS);

#define AG_QUERY_SCHEMA_FIELDS(X)            \
    X(tables, "tables", query_table_list, 0) \
    X(questions, "questions", question_list, 0)
AG_DECLARE(query_schema, AG_QUERY_SCHEMA_FIELDS);

extern const ag_type ag_query_rows_type; /* It describes an answer: a list of objects with any keys. */
