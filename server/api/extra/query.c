/* SQL over all runs. The columns of an answer are known only when it has run, so the route chooses its own format. */
#include "catalog/query/query.h"

#include "server/api/common.h"
#include "server/core/leases.h"
#include "server/export/accept.h"
#include "server/export/result.h"

enum { MAX_TIMEOUT = 60 * 1000 };

static ag_app_reader open_store(void *request, const ag_listed_log *log, ag_error *err)
{
    ag_extra_lease *extra = ag_take_lease(request, log->head.app_id, log->head.attempt_id, true);
    if (extra && extra->lease.err.code)
        *err = extra->lease.err;
    return extra && !err->code ? (ag_app_reader){&extra->reader, extra->lease.clock} : (ag_app_reader){0};
}

static bool may_go_on(void *request)
{
    return ag_reader_may_go_on(&((ag_request *)request)->reader);
}

static bool flush(void *request)
{
    return ag_reply_flush(request);
}

static bool print_rows(ag_request *request, const ag_result *result)
{
    request->varies_by_accept = !ag_param_text(request, "format").ptr;
    ag_export_format format = request->varies_by_accept ? ag_accepted_format(request->accept)
                                                        : (ag_export_format)ag_param_number(request, "format");
    const ag_export_writer *writer = ag_writer_of(format);
    request->media_type = writer->media_type;
    if (format != AG_AS_JSON && !request->varies_by_accept)
        request->suggested_name = ag_arena_printf(&request->arena, "query.%s", writer->extension);
    request->json.tap = NULL; /* The tables have masked their texts. */
    return ag_print_result(result, format, &request->json, flush, request);
}

static bool answer_query(ag_request *request)
{
    ag_query query = {.sql = ag_param_text(request, "sql"),
                      .limit = ag_param_number(request, "limit"),
                      .view = ag_access_view_with_kept(request),
                      .outcomes = ag_access_outcomes(request),
                      .open = open_store,
                      .may_go_on = may_go_on,
                      .caller = request};
    if (!ag_param_within(request, "timeout", 1, MAX_TIMEOUT, &query.timeout) ||
        !ag_await_first_scan(request, query.view))
        return false;
    request->schedule.is_uncacheable = true; /* A statement may read the clock. */
    request->notice = ag_query_notice(query.view, &request->arena);
    ag_result result;
    bool is_answered = ag_run_query(&query, &result, &request->err) && print_rows(request, &result);
    ag_result_free(&result);
    return is_answered;
}

static bool show_schema(ag_request *request)
{
    ag_query_schema schema = ag_describe_tables(&request->arena);
    return ag_reply_with(request, &schema);
}

const ag_route ag_query_routes[] = {
    {"query", AG_SCOPE_SERVER, AG_VIEWERS, answer_query, &ag_query_rows_type,
     "The rows of one SQL statement over all runs",
     AG_PARAMS({"sql", AG_PARAM_TEXT, NULL, "A SELECT in SQLite's dialect", .is_required = true},
               {"limit", AG_PARAM_COUNT, NULL, "Stop after so many rows"},
               {"timeout", AG_PARAM_COUNT, "10000", "Give up after so many milliseconds, up to 60000"},
               {"format", AG_PARAM_CHOICE, NULL, "Gives the rows in this format, whatever Accept says",
                &ag_export_format_type})},
    {"query/schema", AG_SCOPE_SERVER, AG_ANYONE, show_schema, &ag_query_schema_type,
     "The tables and columns that SQL can read, and the standard questions"},
    {0},
};
