/* The tables of a store, and the version that stands for their layout. */
#pragma once

#include "schemas/schema.h"

/* Raise it with every change to what a store holds for a given log. A store of another version is rebuilt. */
enum { AG_STORE_VERSION = 5 };

/*    table, type of its values, its keys */
#define AG_TABLES(X)                                                             \
    X(AG_VERSIONS, i64, "")                                                      \
    X(AG_META, store_meta, "")                                                   \
    X(AG_SECRETS, stored_secrets, "")                                            \
    X(AG_SETTINGS, settings, "")                                                 \
    X(AG_PROFILES, profile, "id")                                                \
    X(AG_EXECUTORS, executor, "id")                                              \
    X(AG_OVERWRITTEN_EXECUTORS, executor, "id")                                  \
    X(AG_EXCLUSIONS, executor_event, "number")                                   \
    X(AG_PROCESSES, process, "id")                                               \
    X(AG_RDDS, rdd, "id")                                                        \
    X(AG_JOBS, job, "id")                                                        \
    X(AG_STAGES, stage, "id, attempt")                                           \
    X(AG_STAGE_DETAILS, stage_details, "id, attempt")                            \
    X(AG_OVERWRITTEN_STAGES, stage, "id, attempt")                               \
    X(AG_MORE_STAGE_JOBS, i64, "stage, job")                                     \
    X(AG_TASK_DIRECTORIES, task_block_info_list, "stage, attempt")               \
    X(AG_UNSUCCESSFUL_DIRECTORIES, task_block_info_list, "stage, attempt")       \
    X(AG_SUCCESS_SUMS, task_sums, "0 for tasks with an end event, 1 for others") \
    X(AG_TASK_BLOCKS, task_row, "stage, attempt, part of a few columns, block")  \
    X(AG_EXECUTIONS, execution, "id")                                            \
    X(AG_PLAN_TEXTS, str, "execution")                                           \
    X(AG_PLAN_GRAPHS, plan_graph, "execution")                                   \
    X(AG_FIRST_PLANS, plan_graph, "execution")                                   \
    X(AG_METRIC_VALUES, metric_value_list, "execution")                          \
    X(AG_SESSIONS, session, "subject, number")                                   \
    X(AG_OPERATIONS, operation, "subject, number")                               \
    X(AG_RUNS, stream_run, "number")                                             \
    X(AG_RUN_EVENTS, stream_event, "run, number")                                \
    X(AG_RUN_PROGRESS, progress, "run, number")                                  \
    X(AG_NAMES, i64, "subject, hash of a name, number")                          \
    X(AG_LINKS, link_list, "subject, number, batch, chunk")                      \
    X(AG_START_ORDERS, i64_list, "subject, hash of a filter, chunk")             \
    X(AG_LARGE_VALUES, i64, "chunk, the key of the value")

#define AG_AS_TABLE(table, T, keys) table,
typedef enum { AG_TABLES(AG_AS_TABLE) AG_TABLE_COUNT } ag_table;

typedef struct {
    const char *name;
    const ag_type *type;
    const char *keys;
} ag_table_info;

extern const ag_table_info ag_tables[AG_TABLE_COUNT];

/* A hash of all the tables' layouts. */
uint64_t ag_tables_fingerprint(void);
