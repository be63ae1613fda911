#include "catalog/query/statement.h"

#include <inttypes.h>

#include "base/clock.h"
#include "insight/details/details.h"
#include "redact/masker.h"

bool ag_statement_may_go_on(ag_statement *statement)
{
    const ag_query *query = statement->query;
    ag_error *err = &statement->err;
    if (err->code)
        return false;
    if (statement->budget.is_exceeded)
        return ag_fail(err, AG_BAD_REQUEST,
                       "The statement needs more memory than the limit of %d MiB. Filter its rows before they are "
                       "sorted, grouped or joined, or ask for fewer.",
                       AG_MAX_QUERY_MEMORY >> 20);
    if (ag_monotonic() > statement->deadline)
        return ag_fail(err, AG_BAD_REQUEST,
                       "The statement was stopped at its time limit of %" PRId64 " ms. Filter its rows, or raise the "
                       "timeout.",
                       query->timeout);
    return !query->may_go_on || query->may_go_on(query->caller) ||
           ag_fail(err, AG_UNAVAILABLE, "The statement was interrupted.");
}

/* ---- runs ---- */

static void add_owners(ag_found_owners *found, const ag_listed_app *app, bool are_applications)
{
    if (are_applications)
        AG_PUSH(*found, (ag_owner){0, app, 0, (uint32_t)app->attempt_count});
    for (size_t i = 0; i < app->attempt_count && !are_applications; i++)
        AG_PUSH(*found, (ag_owner){app->logs[i]->details_id, app, (uint32_t)i, 1});
}

/* Attempts are in the order of the file of details. */
static ag_owners all_owners(ag_statement *statement, bool are_applications)
{
    ag_owners *all = are_applications ? &statement->runs : &statement->attempts;
    if (all->items)
        return *all;
    ag_found_owners found = {0};
    AG_EACH (app, *statement->query->view)
        add_owners(&found, *app, are_applications);
    if (!are_applications)
        AG_SORT(found, ag_compare_i64s);
    return *all = (ag_owners){found.items, found.count};
}

static bool is_masked_as(ag_str id, ag_str shown)
{
    ag_arena scratch = {0};
    bool is_equal = ag_str_eq(ag_mask_text(NULL, id, &scratch), shown);
    ag_arena_free(&scratch);
    return is_equal;
}

static void index_ids(ag_statement *statement)
{
    statement->has_ids = true;
    AG_EACH (app, *statement->query->view)
        if (is_masked_as((*app)->id, (*app)->id))
            ag_map_put(&statement->app_of_id, (*app)->id)->value = (void *)*app;
        else
            AG_PUSH(statement->masked_apps, *app);
}

ag_owners ag_find_owners(ag_statement *statement, ag_str id, bool are_applications, ag_found_owners *found)
{
    if (!id.ptr)
        return all_owners(statement, are_applications);
    found->count = 0;
    const ag_listed_app *app = statement->latest;
    if (!app || !ag_str_eq(app->id, id) || ag_str_find(id, AG_STR(AG_REDACTED)) || !is_masked_as(id, id)) {
        if (!statement->has_ids)
            index_ids(statement);
        app = ag_map_get(&statement->app_of_id, id);
        for (size_t i = 0; i < statement->masked_apps.count && ag_str_find(id, AG_STR(AG_REDACTED)); i++)
            if (is_masked_as(statement->masked_apps.items[i]->id, id))
                add_owners(found, statement->masked_apps.items[i], are_applications);
    }
    if (app)
        add_owners(found, app, are_applications);
    return (ag_owners){found->items, found->count};
}

/* ---- their rows ---- */

static ag_wanted_store *want_store(ag_statement *statement, const ag_listed_log *log)
{
    ag_wanted_store *store = statement->stores;
    while (store < statement->stores + statement->store_count && store->log != log)
        store++;
    if (store == statement->stores + AG_MAX_QUERY_STORES) {
        if (!statement->err.code)
            ag_fail(&statement->err, AG_BAD_REQUEST,
                    "The statement needs the stores of more than %d runs, which is the limit. Pick fewer by run_id.",
                    AG_MAX_QUERY_STORES);
        return NULL;
    }
    statement->store_count += !store->log;
    store->log = log;
    statement->lacks_stores |= !store->app.reader;
    return store->app.reader ? store : NULL;
}

const ag_app_reader *ag_store_for(ag_statement *statement, const ag_listed_log *log)
{
    const ag_wanted_store *store = want_store(statement, log);
    return store ? &store->app : NULL;
}

/* Whatever stands between two quotes counts, so an apostrophe in a comment hides nothing. */
static bool is_quoted(ag_statement *statement, ag_str id)
{
    for (ag_str rest = statement->query->sql, part; !statement->has_literals && ag_str_split(&rest, '\'', &part);)
        if (rest.ptr && part.ptr > statement->query->sql.ptr)
            ag_map_put(&statement->literals, part);
    statement->has_literals = true;
    return ag_map_find(&statement->literals, id);
}

ag_str ag_detail_rows(ag_statement *statement, const ag_listed_log *log, ag_detail_table table)
{
    if (log->details_id) {
        ag_str rows = ag_details_read(&statement->details, log, table);
        if (statement->details.err.code && ag_statement_may_go_on(statement))
            statement->err = statement->details.err;
        else if (statement->details.err.code) /* One of our limits made it fail. */
            statement->details.err.code = AG_OK;
        return rows;
    }
    bool is_named = is_quoted(statement, log->head.app_id) && is_masked_as(log->head.app_id, log->head.app_id);
    ag_wanted_store *store = is_named ? want_store(statement, log) : NULL;
    if (store && !store->details) {
        ag_diagnosis diagnosis = ag_diagnose_alone(&store->app);
        *(store->details = AG_ARENA_NEW(&statement->arena, ag_details, 1)) = ag_read_details(&store->app, &diagnosis);
    }
    return store ? store->details->rows[table] : AG_NO_STR;
}

void ag_statement_free(ag_statement *statement)
{
    sqlite3_close(statement->plain_db);
    free(statement->runs.items);
    free(statement->attempts.items);
    free(statement->masked_apps.items);
    ag_map_free(&statement->app_of_id);
    ag_map_free(&statement->literals);
    ag_standings_free(&statement->standings);
    ag_arena_free(&statement->arena);
}
