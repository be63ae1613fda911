#include "catalog/query/query.h"

#include "base/log.h"
#include "base/thread.h"
#include "catalog/open/store_job.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/result.h"
#include "cli/summarised.h"
#include "cli/table.h"

typedef struct {
    ag_catalog_options where;
    const char *format;
    int64_t timeout;
    bool lists_schema, lists_questions;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"format", AG_OPTION_TEXT, AT(format), "FORMAT", "table", "or json, ndjson, csv, arrow"},
    {"timeout", AG_OPTION_DURATION, AT(timeout), "DURATION", "1m", "give up after this long, not counting replays"},
    {"schema", AG_OPTION_FLAG, AT(lists_schema), NULL, NULL, "print the tables and their columns instead"},
    {"questions", AG_OPTION_FLAG, AT(lists_questions), NULL, NULL, "print the standard questions instead"},
    {0},
};

static void print_schema(ag_query_table_list tables, ag_arena *arena)
{
    AG_EACH (table, tables) {
        ag_print_line("%s: %s%s", table->name.ptr, table->description.ptr,
                      table->reads_stores ? ", for runs that are picked by run_id" : "");
        ag_text_table text = {arena, "lll"};
        AG_EACH (column, table->columns) {
            const char *values = "";
            AG_EACH (value, column->values)
                values = ag_arena_printf(arena, "%s%s%s", values, *values ? ", " : ": ", value->ptr).ptr;
            ag_table_cell(&text, "%.*s", AG_FMT(column->name));
            ag_table_cell(&text, "%s", column->type.ptr);
            ag_table_cell(&text, "%s%s", column->description.ptr, values);
        }
        ag_table_print(&text);
        ag_print_line("%s", "");
    }
}

static void print_questions(ag_question_list questions)
{
    AG_EACH (question, questions) {
        ag_print_line("-- %s: %s", question->name.ptr, question->title.ptr);
        for (ag_str rest = question->sql, line; ag_str_split(&rest, '\n', &line);)
            ag_print_line("%.*s", AG_FMT(line));
        ag_print_line("%s", "");
    }
}

/* A store that is there is used. Any other is made for this statement alone. */
typedef struct {
    ag_store_dir dir;
    ag_arena arena;
    struct {
        ag_store_job job;
        ag_reader reader;
    } items[AG_MAX_QUERY_STORES];
    size_t count;
} open_stores;

static ag_app_reader open_store(void *caller, const ag_listed_log *log, ag_error *err)
{
    open_stores *stores = caller;
    ag_store_job *job = &stores->items[stores->count].job;
    ag_reader *reader = &stores->items[stores->count++].reader;
    *job =
        (ag_store_job){.dir = &stores->dir, .listed = log, .how = {.threads = ag_core_count(), .is_temporary = true}};
    if (!ag_store_job_reuse(job))
        ag_store_job_replay(job);
    if (!job->held) {
        *err = job->err;
        return (ag_app_reader){0};
    }
    *reader = (ag_reader){job->held->store, &stores->arena};
    return (ag_app_reader){reader, ag_store_meta_of(reader->store)->summary.last_event_time};
}

static bool ask(ag_listing *listing, ag_str sql, int64_t timeout, ag_result *result, ag_error *err)
{
    open_stores *stores = AG_NEW(open_stores);
    const ag_catalog_options *options = ag_listing_options(listing);
    ag_store_dir_init(&stores->dir, options->store_directory, options->quota);
    const ag_view *view = ag_listing_view(listing);
    ag_query query = {
        sql,        AG_NONE,         timeout, ag_view_with_kept(view), ag_outcome_context_of(listing, view),
        open_store, .caller = stores};
    bool is_answered = ag_run_query(&query, result, err);
    ag_str notice = is_answered ? ag_query_notice(view, &stores->arena) : AG_NO_STR;
    if (notice.ptr)
        ag_log_message(AG_WARNING, "%s", notice.ptr);
    for (size_t i = 0; i < stores->count; i++)
        ag_store_job_reset(&stores->items[i].job);
    ag_listing_release(listing, view);
    ag_store_dir_free(&stores->dir);
    ag_arena_free(&stores->arena);
    free(stores);
    return is_answered;
}

static bool run_statement(settings *options, ag_words operands, ag_question_list questions, ag_arena *arena,
                          ag_error *err)
{
    ag_result_form form;
    if (operands.count < 2)
        return ag_fail(err, AG_BAD_REQUEST, "query needs DIR... SQL");
    ag_str sql = ag_str_of(operands.items[--operands.count]);
    AG_EACH (question, questions)
        if (ag_str_eq(question->name, sql))
            sql = question->sql;
    if (!ag_choose_result_form(options->format, &form, err) || !ag_check_query(sql, err))
        return false;
    ag_listing *listing = ag_summarised_listing(&options->where, operands, arena, err);
    ag_result result = {0};
    bool is_printed =
        listing && ask(listing, sql, options->timeout, &result, err) && ag_output_result(&result, form, err);
    ag_result_free(&result);
    ag_listing_free(listing);
    return is_printed;
}

static bool query(void *given, ag_words operands, ag_error *err)
{
    settings *options = given;
    ag_arena arena = {0};
    ag_query_schema schema = ag_describe_tables(&arena);
    if (options->lists_schema)
        print_schema(schema.tables, &arena);
    if (options->lists_questions)
        print_questions(schema.questions);
    bool is_done = options->lists_schema || options->lists_questions ||
                   run_statement(options, operands, schema.questions, &arena, err);
    ag_arena_free(&arena);
    return is_done;
}

const ag_command ag_query_command = {
    .name = "query",
    .operands = "DIR... SQL",
    .summary =
        "Runs one SQL statement over all runs, and prints its rows.\n\n"
        "SQL is a SELECT in SQLite's dialect, or the name of a standard question. The logs that lack a summary are\n"
        "summarised first. A server with the same directories and --store shares those.",
    .max_operands = SIZE_MAX,
    .settings_size = sizeof(settings),
    .groups = {{rows}, {ag_catalog_option_rows, AT(where)}},
    .run = query,
};
