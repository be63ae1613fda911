/* The route behind the table of Spark 4.2's SQL page, which speaks the protocol of DataTables. */
#include <inttypes.h>

#include "base/map.h"
#include "server/api/spark/sql.h"
#include "server/core/route.h"

typedef struct row {
    ag_sql_row shown;
    int64_t sort_number;
    ag_str sort_text;
    ag_sql_row_list others;
} row;

static ag_sql_row row_of(ag_request *request, const ag_execution *stored)
{
    ag_execution execution = ag_as_spark_remembers(*stored);
    ag_sql_row shown = {execution.id,
                        ag_execution_status(&execution),
                        execution.description,
                        execution.submission_time,
                        ag_or(execution.completion_time, request->clock) - execution.submission_time,
                        ag_execution_jobs(&execution, &request->arena).succeeded,
                        execution.query_id,
                        execution.error,
                        execution.root_id};
    ag_value_own(&ag_sql_row_type, &shown, &request->arena);
    return shown;
}

static ag_str status_of(const ag_sql_row *shown)
{
    return ag_str_of(ag_sql_status_type.names[shown->status]);
}

static bool is_wanted(ag_request *request, const ag_sql_row *shown)
{
    ag_str status = ag_param_text(request, "status"), text = ag_param_text(request, "search[value]");
    if (status.len && !ag_str_is_nocase(status, status_of(shown).ptr))
        return false;
    return !text.len || ag_str_contains_nocase(shown->description, text) ||
           ag_str_contains_nocase(status_of(shown), text) ||
           ag_str_contains_nocase(ag_arena_printf(&request->arena, "%" PRId64, shown->id), text);
}

static ag_str sort_column(ag_request *request)
{
    ag_str key =
        ag_arena_printf(&request->arena, "columns[%" PRId64 "][name]", ag_param_number(request, "order[0][column]"));
    AG_EACH (param, request->query)
        if (ag_str_eq(param->key, key))
            return param->value;
    return AG_STR("id");
}

static row sortable(ag_sql_row shown, ag_str column)
{
    if (ag_str_is(column, "status") || ag_str_is(column, "description"))
        return (row){shown, .sort_text = ag_str_is(column, "status") ? status_of(&shown) : shown.description};
    return (row){shown, ag_str_is(column, "submissionTime") ? shown.submission_time
                        : ag_str_is(column, "duration")     ? shown.duration
                                                            : shown.id};
}

static int compare_rows(const void *left, const void *right)
{
    const row *a = *(row *const *)left, *b = *(row *const *)right;
    int order = ag_str_compare(a->sort_text, b->sort_text);
    order = order ? order : AG_COMPARE(a->sort_number, b->sort_number);
    return order ? order : AG_COMPARE(a->shown.id, b->shown.id);
}

typedef struct {
    AG_VEC(row *) rows;
    int64_t total;
} table;

/* A root starts before the executions under it. One whose root is not there stands by itself. */
static table read_table(ag_request *request, bool is_grouped)
{
    table found = {0};
    ag_map roots = {0}; /* A root that is not wanted has an entry without a row. */
    ag_str column = sort_column(request);
    ag_scan *scan = ag_scan_begin(&request->reader, AG_EXECUTIONS, AG_NO_KEY, AG_ASCENDING);
    for (ag_execution execution; ag_scan_next(scan, &execution);) {
        ag_sql_row shown = row_of(request, &execution);
        const ag_map_entry *entry = is_grouped ? ag_map_find_id(&roots, shown.root_id) : NULL;
        row *root = entry ? entry->value : NULL, *own = NULL;
        bool is_shown = is_wanted(request, &shown);
        found.total += !entry;
        if (is_shown && root)
            AG_APPEND(&request->arena, root->others, shown);
        else if (is_shown) {
            *(own = AG_ARENA_NEW(&request->arena, row, 1)) = sortable(shown, column);
            AG_PUSH(found.rows, own);
        }
        if (!root)
            ag_map_put_id(&roots, shown.id)->value = own;
    }
    ag_scan_end(scan);
    ag_map_free(&roots);
    AG_SORT(found.rows, compare_rows);
    return found;
}

static void print_number(ag_request *request, const char *key, int64_t number)
{
    ag_json_key(&request->json, ag_str_of(key));
    ag_value_print(&ag_i64_type, &number, &request->json);
}

static bool show_table(ag_request *request)
{
    bool is_grouped = ag_param_flag(request, "groupSubExecution");
    bool ascends = ag_str_is_nocase(ag_param_text(request, "order[0][dir]"), "asc");
    table found = read_table(request, is_grouped);
    int64_t count = (int64_t)found.rows.count, start = ag_param_number(request, "start");
    int64_t length = ag_param_number(request, "length");
    ag_json_begin_object(&request->json);
    print_number(request, "draw", ag_param_number(request, "draw"));
    ag_json_key(&request->json, AG_STR("aaData"));
    ag_json_begin_array(&request->json);
    for (int64_t i = AG_MAX(start, 0); i < count && (length <= 0 || i - start < length) && ag_reply_flush(request);
         i++) {
        const row *one = found.rows.items[ascends ? i : count - 1 - i];
        if (is_grouped)
            ag_value_print(&ag_sql_group_type, &(ag_sql_group){one->shown, one->others}, &request->json);
        else
            ag_value_print(&ag_sql_row_type, &one->shown, &request->json);
    }
    ag_json_end_array(&request->json);
    print_number(request, "recordsTotal", found.total);
    print_number(request, "recordsFiltered", count);
    ag_json_end_object(&request->json);
    free(found.rows.items);
    return true;
}

const ag_route ag_sql_table_routes[] = {
    {"sql/sqlTable", AG_SCOPE_STORE, AG_VIEWERS, show_table, &ag_sql_rows_type,
     "A page of SQL executions, sorted by any column and searched by text",
     AG_PARAMS(
         {"draw", AG_PARAM_INTEGER, "0", "Echoed"}, {"start", AG_PARAM_COUNT, "0", "How many to skip"},
         {"length", AG_PARAM_INTEGER, "20", "How many to give; 0 or less for all"},
         {"search[value]", AG_PARAM_TEXT, NULL, "Only those with this text in the id, status or description"},
         {"status", AG_PARAM_TEXT, NULL, "Only those that are RUNNING, COMPLETED or FAILED"},
         {"order[0][column]", AG_PARAM_INTEGER, NULL,
          "The N of the parameter columns[N][name], which is id, status, description, submissionTime or duration"},
         {"order[0][dir]", AG_PARAM_TEXT, NULL, "asc ascends; anything else descends"},
         {"groupSubExecution", AG_PARAM_FLAG, "true", "Put each execution under its root"}),
     .is_sparks = true},
    {0},
};
