/* The rows that a run's summary keeps for SQL and for the fleet's news. Their texts are masked already.
 *
 * A row is stated as columns X(name, type, "what it holds"), any of which may be absent. Times are milliseconds. */
#pragma once

#include "schemas/diagnosis.h"
#include "schemas/sql.h"
#include "schemas/stage.h"

#define AG_COLUMN_AS_MEMBER(name, T, note) ag_##T name;
#define AG_COLUMN_AS_FIELD(name, T, note) \
    {"\"" #name "\":", &ag_##T##_type, sizeof(#name) - 1, offsetof(ag_record, name), AG_OPTIONAL},
#define AG_COLUMN_AS_NOTE(name, T, note) note,

#define AG_DECLARE_ROW(T, COLUMNS)      \
    typedef struct {                    \
        COLUMNS(AG_COLUMN_AS_MEMBER)    \
    } ag_##T;                           \
    extern const ag_type ag_##T##_type; \
    extern const char *const ag_##T##_notes[]

#define AG_DEFINE_ROW(T, COLUMNS)                                      \
    static const ag_field *T##_fields(void)                            \
    {                                                                  \
        typedef ag_##T ag_record;                                      \
        static const ag_field rows[] = {COLUMNS(AG_COLUMN_AS_FIELD)};  \
        return rows;                                                   \
    }                                                                  \
    const char *const ag_##T##_notes[] = {COLUMNS(AG_COLUMN_AS_NOTE)}; \
    const ag_type ag_##T##_type = {AG_KIND_STRUCT, sizeof(ag_##T), NULL, T##_fields, AG_COUNT(ag_##T##_notes)}

#define AG_WORK_COLUMNS(X)                                                 \
    X(tasks, i64, "task attempts, whatever became of them")                \
    X(failed_tasks, i64, "task attempts that failed")                      \
    X(task_time, i64, "the sum of their times from launch to end")         \
    X(cpu_time, i64, "their processor time")                               \
    X(gc_time, i64, "their time in garbage collection")                    \
    X(input_bytes, i64, "read from storage or a cache")                    \
    X(input_records, i64, "the same in records")                           \
    X(output_bytes, i64, "written to storage")                             \
    X(output_records, i64, "the same in records")                          \
    X(shuffle_read_bytes, i64, "read from shuffles")                       \
    X(shuffle_write_bytes, i64, "written to shuffles")                     \
    X(memory_spilled_bytes, i64, "the size in memory of what was spilled") \
    X(disk_spilled_bytes, i64, "the size on disk of what was spilled")
AG_DECLARE_ROW(work_row, AG_WORK_COLUMNS);

/* These are small, and nearly every statement wants one, so the listing keeps them in memory. */
#define AG_RUN_TOTALS_COLUMNS(X)                                             \
    X(java_version, str, "the driver's Java")                                \
    X(scala_version, str, "the driver's Scala")                              \
    X(executors, i64, "executors over the whole run, without the driver")    \
    X(lost_executors, i64, "those that left without having been given back") \
    X(work, work_row, NULL)                                                  \
    X(omitted_rows, i64, "rows that the other tables lack, as the summary is full")
AG_DECLARE_ROW(run_totals, AG_RUN_TOTALS_COLUMNS);

#define AG_FINDING_COLUMNS(X)                                          \
    X(kind, finding_kind, "the rule that found it")                    \
    X(occurrences, i64, "how often the run showed it")                 \
    X(wall_time, i64, "an estimate of the time that mending it saves") \
    X(core_time, i64, "the same for cores times time")                 \
    X(core_hours, f64, "the same as what is held, with the driver's")  \
    X(memory_gib_hours, f64, "the same for memory")                    \
    X(gpu_hours, f64, "the same for GPUs")                             \
    X(statement, str, "what was found, in a sentence")                 \
    X(call_site, str, "the place in the program")                      \
    X(table_name, str, "the table that it concerns")                   \
    X(stage_id, i64, "the stage of its costliest occurrence")          \
    X(query_id, i64, "the query of that occurrence")
AG_DECLARE_ROW(finding_row, AG_FINDING_COLUMNS);

#define AG_ERROR_COLUMNS(X)                                                           \
    X(kind, error_kind, "what sort of error it is")                                   \
    X(role, error_role, "its part in the run's end")                                  \
    X(pattern, str, "the message with * for ids, sizes and paths; equal across runs") \
    X(message, str, "the line that tells most, of its first occurrence")              \
    X(error_class, str, "Spark's error class")                                        \
    X(user_frame, str, "the innermost frame that is in no known library")             \
    X(first_time, date, "when it first occurred")                                     \
    X(failed_tasks, i64, "task attempts that ended with it")                          \
    X(failed_jobs, i64, "Spark jobs that ended with it")                              \
    X(lost_executors, i64, "executors that were lost with it")                        \
    X(stage_id, i64, "the stage of its first occurrence")                             \
    X(query_id, i64, "the query of that occurrence")
AG_DECLARE_ROW(error_row, AG_ERROR_COLUMNS);

#define AG_SETTING_SOURCE_VALUES(X) \
    X(AG_SET_AT_START, "spark")     \
    X(AG_SET_IN_SESSION, "session") \
    X(AG_SET_BY_COMMAND, "command")
AG_DECLARE_ENUM(setting_source, AG_SETTING_SOURCE_VALUES);

#define AG_SETTING_COLUMNS(X)                                                              \
    X(name, str, "such as spark.executor.memory; the driver's command has only arguments") \
    X(value, str, "as text, with secrets masked")                                          \
    X(source, setting_source, "set at the start, by the program for some query, or on the command line")
AG_DECLARE_ROW(setting_row, AG_SETTING_COLUMNS);

#define AG_TABLE_COLUMNS(X)                                       \
    X(name, str, "the table, or else the path")                   \
    X(access, table_access, "a failed query's write is left out") \
    X(path, str, "where it is stored")                            \
    X(format, str, "such as parquet")                             \
    X(records, i64, "rows read or written")                       \
    X(bytes, i64, "their size")                                   \
    X(files, i64, "files read or written")                        \
    X(query_id, i64, "the first query that did so")
AG_DECLARE_ROW(table_row, AG_TABLE_COLUMNS);

#define AG_QUERY_COLUMNS(X)                                                  \
    X(query_id, i64, "Spark's execution id")                                 \
    X(root_query_id, i64, "the query that it is a part of, or itself")       \
    X(status, sql_status, "how it ended")                                    \
    X(description, str, "its description, or its call site")                 \
    X(sql_text, str, "its statement, in Spark Connect or the Thrift server") \
    X(session_user, str, "who sent that statement")                          \
    X(start_time, date, "when it was submitted")                             \
    X(duration, i64, "up to its end, or the log's")                          \
    X(work, work_row, NULL)                                                  \
    X(error, str, "one line on why it failed")
AG_DECLARE_ROW(query_row, AG_QUERY_COLUMNS);

#define AG_STAGE_COLUMNS(X)                              \
    X(stage_id, i64, "Spark's stage id")                 \
    X(stage_attempt, i64, "from 0")                      \
    X(job_id, i64, "the first Spark job that needed it") \
    X(query_id, i64, "that job's query")                 \
    X(status, stage_status, "how it ended")              \
    X(name, str, "its call site")                        \
    X(start_time, date, "when it was submitted")         \
    X(duration, i64, "up to its end, or the log's")      \
    X(partitions, i64, "how many it was to compute")     \
    X(work, work_row, NULL)                              \
    X(error, str, "one line on why it failed")
AG_DECLARE_ROW(stage_row, AG_STAGE_COLUMNS);

#define AG_OPERATOR_COLUMNS(X)                                         \
    X(name, str, "its class, such as SortMergeJoin")                   \
    X(kind, operator_kind, "what it does, whatever the engine")        \
    X(engine, engine, "what ran it")                                   \
    X(table_name, str, "the table or path that it reads or writes")    \
    X(join_type, str, "such as Inner")                                 \
    X(udfs, str, "the Python functions that it calls, between commas") \
    X(occurrences, i64, "how often the run's plans have it")           \
    X(own_time, i64, "its share of the task time, partly estimated")   \
    X(rows_out, i64, "the rows that it gave")                          \
    X(spilled_bytes, i64, "what it spilled")                           \
    X(query_id, i64, "the query of its costliest occurrence")          \
    X(node_id, i64, "its node in that query's plan")
AG_DECLARE_ROW(operator_row, AG_OPERATOR_COLUMNS);

#define AG_HOST_COLUMNS(X)                                                                    \
    X(host, str, "as its executors name it")                                                  \
    X(executors, i64, "executors that it had")                                                \
    X(lost_executors, i64, "those that left without having been given back")                  \
    X(tasks, i64, "task attempts that ran there")                                             \
    X(failed_tasks, i64, "those that failed")                                                 \
    X(task_time, i64, "the sum of their times")                                               \
    X(failing, flag, "it lost executors or failed tasks far more than the run's other hosts") \
    X(slow, flag, "the run has a slowHost finding about it")
AG_DECLARE_ROW(host_row, AG_HOST_COLUMNS);

/* Settings are the bulk of most runs' details, and are nearly always asked for by name. So they are spread over several
 * tables, by their names. */
enum { AG_SETTING_TABLES = 8 };

typedef enum {
    AG_FINDING_ROWS,
    AG_ERROR_ROWS,
    AG_TABLE_ROWS,
    AG_QUERY_ROWS,
    AG_STAGE_ROWS,
    AG_OPERATOR_ROWS,
    AG_HOST_ROWS,
    AG_SETTING_ROWS,
    AG_DETAIL_TABLE_COUNT = AG_SETTING_ROWS + AG_SETTING_TABLES,
} ag_detail_table;

ag_detail_table ag_table_of_setting(ag_str name);

/* All details of one attempt. They refer to nothing outside themselves, so they can be copied as they are. */
typedef struct {
    ag_str totals;                      /* an encoded ag_run_totals */
    ag_str rows[AG_DETAIL_TABLE_COUNT]; /* each as ag_rows_add writes them */
} ag_details;

/* Raise it when a log would get other details in the same columns. */
enum { AG_DETAILS_VERSION = 1 };
uint64_t ag_details_fingerprint(uint64_t previous);

/* Each row is the varint of its length and then its stored form, so that a reader can pass over it. */
void ag_rows_add(ag_buf *rows, const ag_type *type, const void *row);

/* Takes the next row off the front, for ag_value_decode. False at the end. */
static inline bool ag_rows_next(ag_str *rows, ag_str *row)
{
    uint64_t length;
    if (!ag_take_varint(rows, &length) || length > rows->len)
        return false;
    *row = ag_str_head(*rows, length);
    *rows = ag_str_from(*rows, length);
    return true;
}

/* Takes and decodes the next row. Its texts point into the rows. The type must have no list. */
static inline bool ag_rows_read(ag_str *rows, const ag_type *type, void *row)
{
    ag_str bytes;
    return ag_rows_next(rows, &bytes) && ag_value_decode(type, row, bytes, NULL);
}

/* Adds to a sum that may be absent so far, without overflow. An absent addend changes nothing. */
static inline void ag_add_to_sum(int64_t *sum, int64_t more)
{
    if (more != AG_NONE && __builtin_add_overflow(ag_or(*sum, 0), more, sum))
        *sum = more < 0 ? -INT64_MAX : INT64_MAX;
}

void ag_add_work_row(ag_work_row *sum, const ag_work_row *more);
