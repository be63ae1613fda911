#include "catalog/query/query.h"

#include "base/clock.h"
#include "catalog/query/functions.h"
#include "catalog/query/mistake.h"
#include "catalog/query/module.h"

enum {
    INSTRUCTIONS_PER_CHECK = 2000,
    MAX_COLUMNS = 500,
    MAX_COMPILING_MILLIS = 60 * 1000,
    MAX_DEPTH = 200, /* SQLite recurses this deep into an expression, on a worker's small stack. */
};

/* ---- the connection ---- */

static bool has_prefix(const char *name, const char *prefix)
{
    return !sqlite3_strnicmp(name, prefix, (int)strlen(prefix));
}

/* SQLite asks about each thing that a statement would do. It also asks to update its schema for a virtual table, but
 * does not do so, and no statement that writes is run. */
static int authorise(void *unused, int action, const char *first, const char *second, const char *database,
                     const char *view)
{
    (void)unused, (void)database, (void)view;
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_RECURSIVE:
        return SQLITE_OK;
    case SQLITE_UPDATE:
        return has_prefix(first, "sqlite_") ? SQLITE_IGNORE : SQLITE_DENY;
    case SQLITE_READ:
        return has_prefix(first, "pragma_") ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_FUNCTION: {
        /* json_patch takes quadratic time, and cannot be stopped. */
        static const char *const refused[] = {"json_patch", "load_extension", "fts",
                                              "rtree",      "sqlite_log",     "sqlite_compileoption"};
        for (size_t i = 0; i < AG_COUNT(refused); i++)
            if (has_prefix(second, refused[i]))
                return SQLITE_DENY;
        return SQLITE_OK;
    }
    default:
        return SQLITE_DENY;
    }
}

static bool may_go_on(void *statement)
{
    return ag_statement_may_go_on(statement);
}

static int must_stop(void *statement)
{
    return !ag_statement_may_go_on(statement);
}

static int open_connection(ag_statement *statement, sqlite3 **db)
{
    static const char *kept_modules[] = {"json_each", "json_tree", NULL};
    int status = ag_sqlite_open(":memory:", SQLITE_OPEN_READONLY, db);
    status = status ? status : sqlite3_exec(*db, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    status = status ? status : sqlite3_drop_modules(*db, kept_modules);
    status = status ? status : ag_add_percentiles(*db);
    status = status ? status : ag_add_text_functions(*db, statement);
    status = status ? status : ag_add_tables_to(*db, statement);
    if (status)
        return status;
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DQS_DML, 0, NULL); /* A misspelt "column" would pass for a text. */
    sqlite3_limit(*db, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(*db, SQLITE_LIMIT_VARIABLE_NUMBER, 0);
    sqlite3_limit(*db, SQLITE_LIMIT_LENGTH, AG_MAX_QUERY_VALUE);
    sqlite3_limit(*db, SQLITE_LIMIT_COLUMN, MAX_COLUMNS);
    sqlite3_limit(*db, SQLITE_LIMIT_EXPR_DEPTH, MAX_DEPTH);
    sqlite3_progress_handler(*db, INSTRUCTIONS_PER_CHECK, must_stop, statement);
    return sqlite3_set_authorizer(*db, authorise, NULL);
}

/* ---- one run of the statement ---- */

static bool begins_with_word(ag_str sql, const char *word)
{
    return ag_str_is_nocase(ag_str_head(sql, strlen(word)), word);
}

static bool compile(ag_statement *statement, sqlite3 *db, sqlite3_stmt **program)
{
    ag_str sql = statement->query->sql;
    ag_error *err = &statement->err;
    size_t start = ag_skip_blanks(sql, 0);
    const char *end = sql.ptr, *only_reading = "only a SELECT can be run: the tables cannot be changed";
    int status = sqlite3_prepare_v2(db, sql.ptr, (int)sql.len, program, &end);
    if (!ag_statement_may_go_on(statement))
        return false;
    if (status == SQLITE_AUTH && sqlite3_error_offset(db) < 0 && !begins_with_word(ag_str_from(sql, start), "select"))
        return ag_refuse_statement(sql, (int64_t)start, only_reading, err);
    if (status)
        return ag_refuse_statement(sql, sqlite3_error_offset(db), sqlite3_errmsg(db), err);
    if (!*program)
        return ag_refuse_statement(sql, (int64_t)start, "there is no statement", err);
    /* A plain EXPLAIN shows addresses. */
    if (!sqlite3_stmt_readonly(*program) || !sqlite3_column_count(*program) || sqlite3_stmt_isexplain(*program) == 1)
        return ag_refuse_statement(sql, (int64_t)start, only_reading, err);
    size_t rest = ag_skip_blanks(sql, (size_t)(end - sql.ptr));
    return rest == sql.len || ag_refuse_statement(sql, (int64_t)rest, "only one statement can be run at a time", err);
}

static ag_cell_kind declared_kind(sqlite3_stmt *program, int column)
{
    ag_str type = ag_str_of(sqlite3_column_decltype(program, column));
    return ag_str_is(type, "BOOLEAN") ? AG_CELL_BOOL : ag_str_starts(type, "TIMESTAMP") ? AG_CELL_TIME : AG_CELL_NULL;
}

/* A UNION may put anything into a column, so its declared type is only a hint. */
static ag_cell read_cell(sqlite3_stmt *program, int column, ag_cell_kind declared, ag_buf *scratch)
{
    switch (sqlite3_column_type(program, column)) {
    case SQLITE_NULL:
        return (ag_cell){0};
    case SQLITE_INTEGER: {
        int64_t number = sqlite3_column_int64(program, column);
        return declared == AG_CELL_BOOL && (number == 0 || number == 1) ? (ag_cell){AG_CELL_BOOL, .flag = number}
                                                                        : (ag_cell){AG_CELL_INTEGER, .integer = number};
    }
    case SQLITE_FLOAT:
        return (ag_cell){AG_CELL_REAL, .real = sqlite3_column_double(program, column)};
    case SQLITE_TEXT: {
        const char *bytes = (const char *)sqlite3_column_text(program, column);
        ag_str text = {bytes, bytes ? (size_t)sqlite3_column_bytes(program, column) : 0};
        bool is_time = declared == AG_CELL_TIME && text.len == strlen("2026-02-03 16:42:59.720") &&
                       ag_date_parse(text, &(int64_t){0});
        return (ag_cell){is_time ? AG_CELL_TIME : AG_CELL_TEXT, .text = text};
    }
    default: {
        const unsigned char *bytes = sqlite3_column_blob(program, column);
        scratch->len = 0;
        for (int i = 0; bytes && i < sqlite3_column_bytes(program, column); i++)
            ag_buf_add(scratch, (char[]){"0123456789ABCDEF"[bytes[i] >> 4], "0123456789ABCDEF"[bytes[i] & 15]}, 2);
        return (ag_cell){AG_CELL_TEXT, .text = ag_buf_str(scratch)};
    }
    }
}

static int fetch_rows(ag_statement *statement, sqlite3_stmt *program, ag_result *result)
{
    int width = sqlite3_column_count(program), status = SQLITE_DONE;
    ag_cell_kind declared[MAX_COLUMNS];
    for (int i = 0; i < width; i++) {
        ag_result_add_column(result, ag_str_of(sqlite3_column_name(program, i)));
        declared[i] = declared_kind(program, i);
    }
    ag_buf scratch = {0};
    while ((int64_t)result->rows != statement->query->limit && !statement->budget.is_exceeded &&
           (status = sqlite3_step(program)) == SQLITE_ROW) {
        if (++result->rows > AG_MAX_QUERY_ROWS) {
            ag_fail(&statement->err, AG_BAD_REQUEST,
                    "The answer has more than the limit of %d rows. Add a LIMIT, or group them.", AG_MAX_QUERY_ROWS);
            break;
        }
        for (int i = 0; i < width && !statement->budget.is_exceeded; i++) {
            size_t before = result->cells.len;
            ag_result_add_cell(result, (size_t)i, read_cell(program, i, declared[i], &scratch));
            ag_budget_spend(&statement->budget, (int64_t)(result->cells.len - before));
        }
    }
    ag_buf_free(&scratch);
    return status == SQLITE_ROW || status == SQLITE_DONE ? SQLITE_OK : status;
}

static void refuse_at_run_time(ag_statement *statement, sqlite3 *db, int status)
{
    if (status == SQLITE_TOOBIG)
        ag_fail(&statement->err, AG_BAD_REQUEST, "A value or a row is larger than the limit of %d MiB.",
                AG_MAX_QUERY_VALUE >> 20);
    else
        ag_fail(&statement->err, status == SQLITE_NOMEM ? AG_UNAVAILABLE : AG_BAD_REQUEST, "The statement failed: %s",
                db ? sqlite3_errmsg(db) : sqlite3_errstr(status));
}

static void run_once(ag_statement *statement, ag_result *result)
{
    sqlite3 *db = NULL;
    sqlite3_stmt *program = NULL;
    statement->lacks_stores = false;
    statement->budget = (ag_budget){AG_MAX_QUERY_MEMORY, .may_go_on = may_go_on, .context = statement};
    int status = open_connection(statement, &db);
    ag_budget_use(&statement->budget);
    if (!status && compile(statement, db, &program))
        status = fetch_rows(statement, program, result);
    ag_budget_use(NULL);
    /* A failure may come only from the rows that were missing. */
    if (ag_statement_may_go_on(statement) && status && !statement->lacks_stores)
        refuse_at_run_time(statement, db, status);
    sqlite3_finalize(program);
    sqlite3_close(db);
}

static bool open_stores(ag_statement *statement)
{
    const ag_query *query = statement->query;
    int64_t start = ag_monotonic();
    bool has_all = true;
    for (ag_wanted_store *store = statement->stores; store < statement->stores + statement->store_count; store++) {
        if (!store->app.reader && !statement->err.code)
            store->app = query->open(query->caller, store->log, &statement->err);
        has_all &= store->app.reader != NULL;
    }
    statement->deadline += ag_monotonic() - start;
    return !statement->err.code && (has_all || ag_fail(&statement->err, AG_UNAVAILABLE, "The stores are not ready."));
}

/* Which stores a statement reads shows only when it runs. So it first runs without them, and then again. That way one
 * that needs too many is refused before any replay starts, and all that it needs are replayed at once. */
bool ag_run_query(const ag_query *query, ag_result *result, ag_error *err)
{
    *result = (ag_result){0};
    if (query->sql.len > AG_MAX_QUERY_LENGTH)
        return ag_fail(err, AG_BAD_REQUEST, "The statement is longer than the limit of %d KiB.",
                       AG_MAX_QUERY_LENGTH >> 10);
    ag_statement statement = {query, .deadline = ag_monotonic() + query->timeout, .salt = ag_random(),
                              .details.file = query->view ? ag_listing_details(query->outcomes.listing) : NULL};
    do {
        ag_result_free(result);
        run_once(&statement, result);
    } while (statement.lacks_stores && !statement.err.code && open_stores(&statement));
    for (size_t i = 0; i < statement.store_count && !statement.err.code; i++)
        statement.err = statement.stores[i].app.reader->err;
    ag_listing_end_reading(query->outcomes.listing, &statement.details, &statement.err);
    ag_statement_free(&statement);
    *err = statement.err;
    return !err->code;
}

bool ag_check_query(ag_str sql, ag_error *err)
{
    ag_result result;
    bool is_valid = ag_run_query(&(ag_query){sql, .limit = 0, .timeout = MAX_COMPILING_MILLIS}, &result, err);
    ag_result_free(&result);
    return is_valid;
}

ag_str ag_query_notice(const ag_view *view, ag_arena *arena)
{
    size_t lacking = 0;
    AG_EACH (app, *view) {
        bool is_summarised = true;
        for (size_t i = 0; i < (*app)->attempt_count; i++)
            is_summarised &= (*app)->logs[i]->details_id != 0;
        lacking += !is_summarised;
    }
    return lacking ? ag_arena_printf(arena,
                                     "Still running or not summarised: %zu of %zu runs. They have no figures, and no "
                                     "rows in the other tables unless the statement quotes their ids.",
                                     lacking, view->count)
                   : AG_NO_STR;
}
