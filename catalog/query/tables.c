#include "catalog/query/tables.h"

#include "catalog/query/questions.h"

#define RUN_PARTS                                                                                       \
    {                                                                                                   \
        &ag_names_part, &ag_team_part, &ag_standing_part, &ag_cause_part, &ag_log_part, &ag_hours_part, \
            &ag_totals_part                                                                             \
    }
#define ENCODED(T) (&(const ag_row_part){&ag_##T##_type, ag_##T##_notes, .is_of_row = true})
#define ROWS_OF(T)               \
    {                            \
        &ag_key_part, ENCODED(T) \
    }

const ag_sql_table ag_sql_tables[] = {
    {"runs", "Each application, with the outcome and times of its newest attempt, and the figures of all",
     AG_FROM_APPLICATIONS, RUN_PARTS, 1},
    {"attempts", "The same for each attempt on its own", AG_FROM_ATTEMPTS, RUN_PARTS, 1},
    {"findings",
     "What made a run slow or wasteful",
     AG_FROM_DETAILS,
     {&ag_key_part, ENCODED(finding_row), &ag_saving_part},
     2,
     AG_FINDING_ROWS},
    {"errors", "A run's errors, in groups of equal ones", AG_FROM_DETAILS, ROWS_OF(error_row), 1, AG_ERROR_ROWS},
    {"settings", "Spark's settings, and the driver's arguments", AG_FROM_DETAILS, ROWS_OF(setting_row), 50,
     AG_SETTING_ROWS},
    {"tables", "The tables and paths that a run's queries read or wrote", AG_FROM_DETAILS, ROWS_OF(table_row), 4,
     AG_TABLE_ROWS},
    {"queries", "SQL executions, with the work of their stages", AG_FROM_DETAILS, ROWS_OF(query_row), 5, AG_QUERY_ROWS},
    {"stages", "The stage attempts that ran", AG_FROM_DETAILS, ROWS_OF(stage_row), 20, AG_STAGE_ROWS},
    {"operators", "The operators of a run's plans, with equal ones summed", AG_FROM_DETAILS, ROWS_OF(operator_row), 15,
     AG_OPERATOR_ROWS},
    {"hosts", "What each host did for a run", AG_FROM_DETAILS, ROWS_OF(host_row), 8, AG_HOST_ROWS},
    {"tasks", "Task attempts", AG_FROM_STORES, ROWS_OF(sql_task_row), 10000},
    {"jobs", "Spark jobs", AG_FROM_STORES, ROWS_OF(job_row), 100, .list = ag_list_job_rows},
    {"executors", "Executors, and the driver", AG_FROM_STORES, ROWS_OF(sql_executor_row), 20,
     .list = ag_list_executor_rows},
    {"plan_nodes", "Each node of each query's plan", AG_FROM_STORES, ROWS_OF(plan_node_row), 500,
     .list = ag_list_plan_node_rows},
    {"operations", "The statements of Spark Connect and the Thrift server", AG_FROM_STORES, ROWS_OF(operation_row), 100,
     .list = ag_list_operation_rows},
    {"batches", "The progress reports of streaming queries", AG_FROM_STORES, ROWS_OF(progress_row), 500,
     .list = ag_list_batch_rows},
    {"rdds", "The RDDs that were cached at the log's end", AG_FROM_STORES, ROWS_OF(rdd_row), 5,
     .list = ag_list_rdd_rows},
};
const size_t ag_sql_table_count = AG_COUNT(ag_sql_tables);

static void add_columns(ag_sql_columns *columns, ag_sql_column record, const char *const *notes, ag_arena *arena)
{
    for (size_t i = 0; i < record.type->count; i++) {
        const ag_field *field = record.type->fields() + i;
        ag_sql_column column = {ag_field_name(field),          notes[i],      field->type, record.part,
                                record.offset + field->offset, columns->count};
        AG_ASSERT(column.number < 64);
        if (field->type == &ag_work_row_type)
            add_columns(columns, column, ag_work_row_notes, arena);
        else
            AG_APPEND(arena, *columns, column);
    }
}

ag_sql_columns ag_columns_of(const ag_sql_table *table, ag_arena *arena)
{
    ag_sql_columns columns = {0};
    for (size_t i = 0; i < AG_MAX_ROW_PARTS && table->parts[i]; i++)
        add_columns(&columns, (ag_sql_column){.type = table->parts[i]->type, .part = i}, table->parts[i]->notes, arena);
    return columns;
}

const char *ag_sql_type_name(const ag_type *type)
{
    switch (type->kind) {
    case AG_KIND_I64:
        return "INTEGER";
    case AG_KIND_DATE:
        return "TIMESTAMP";
    case AG_KIND_F64:
        return "REAL";
    case AG_KIND_BOOL:
        return "BOOLEAN";
    default:
        return "TEXT";
    }
}

ag_query_schema ag_describe_tables(ag_arena *arena)
{
    ag_query_schema schema = {.questions = ag_standard_questions(arena)};
    for (const ag_sql_table *table = ag_sql_tables; table < ag_sql_tables + ag_sql_table_count; table++) {
        ag_query_table shown = {ag_str_of(table->name), ag_str_of(table->description), table->origin == AG_FROM_STORES};
        ag_sql_columns columns = ag_columns_of(table, arena);
        AG_EACH (column, columns) {
            ag_query_column about = {column->name, ag_str_of(ag_sql_type_name(column->type)), ag_str_of(column->note)};
            for (size_t i = 0; column->type->names && i < column->type->count; i++)
                AG_APPEND(arena, about.values, ag_str_of(column->type->names[i]));
            AG_APPEND(arena, shown.columns, about);
        }
        AG_APPEND(arena, schema.tables, shown);
    }
    return schema;
}
