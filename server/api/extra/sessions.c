/* Sessions and operations. Spark Connect and the Thrift server have the same routes under two prefixes. */
#include <inttypes.h>

#include "base/base64.h"
#include "errors/trace.h"
#include "insight/core/statement.h"
#include "schemas/session.h"
#include "server/api/extra/paging.h"
#include "server/api/records.h"

static ag_subject subject_of(const ag_request *request)
{
    ag_str path = ag_str_of(request->route->path);
    if (ag_str_find(path, AG_STR("/sessions")))
        return ag_str_starts(path, "connect") ? AG_SUBJECT_CONNECT_SESSION : AG_SUBJECT_THRIFT_SESSION;
    return ag_str_starts(path, "connect") ? AG_SUBJECT_CONNECT_OPERATION : AG_SUBJECT_THRIFT_OPERATION;
}

static bool is_session(ag_subject subject)
{
    return subject == AG_SUBJECT_CONNECT_SESSION || subject == AG_SUBJECT_THRIFT_SESSION;
}

static bool has_user(ag_request *request, ag_subject subject, ag_str user)
{
    int64_t number;
    ag_start_cursor cursor = {&request->reader, subject, {ag_filter_term(user)}};
    bool has_any = ag_start_cursor_next(&cursor, &number);
    ag_arena_free(&cursor.arena);
    return has_any;
}

/* The parameter is plain if somebody has that name, and otherwise base64url, as Spark sends it. */
static ag_str wanted_user(ag_request *request, ag_subject subject)
{
    ag_str given = ag_param_text(request, "userId");
    if (!given.ptr || has_user(request, subject, given))
        return given;
    ag_str decoded = ag_base64_decode(given, &request->arena);
    return decoded.len ? decoded : given;
}

static ag_str_list as_texts(ag_i64_list ids, ag_arena *arena)
{
    ag_str_list texts = {0};
    AG_EACH (id, ids)
        AG_APPEND(arena, texts, ag_arena_printf(arena, "%" PRId64, *id));
    return texts;
}

static void add_times(const ag_request *request, ag_operation *operation)
{
    int64_t end = operation->close ? operation->close : request->clock;
    operation->duration = end - operation->start;
    operation->execution_time = (operation->finish ? operation->finish : end) - operation->start;
}

static void complete_operation(ag_request *request, ag_subject subject, int64_t number, ag_operation *operation)
{
    ag_arena *arena = request->reader.arena;
    ag_targets targets = ag_link_targets(&request->reader, (ag_link){subject, number}, 0);
    add_times(request, operation);
    operation->job_ids = as_texts(targets.jobs, arena);
    operation->sql_ids = as_texts(targets.executions, arena);
    operation->error_class = ag_error_class(operation->detail);
    operation->sql_text =
        subject == AG_SUBJECT_CONNECT_OPERATION ? ag_statement_sql(operation->statement, arena) : operation->statement;
}

static void print_numbered(ag_request *request, ag_subject subject, int64_t number)
{
    ag_session session;
    ag_operation operation;
    if (!is_session(subject) && ag_read(&request->reader, AG_OPERATIONS, AG_KEY(subject, number), &operation)) {
        complete_operation(request, subject, number, &operation);
        ag_value_print(&ag_operation_type, &operation, &request->json);
    } else if (is_session(subject) && ag_read(&request->reader, AG_SESSIONS, AG_KEY(subject, number), &session)) {
        session.total_time = (session.finish ? session.finish : request->clock) - session.start;
        ag_value_print(&ag_session_type, &session, &request->json);
    } else
        ag_reader_damaged(&request->reader, AG_START_ORDERS);
}

static bool list(ag_request *request)
{
    ag_subject subject = subject_of(request);
    int64_t outcome = is_session(subject) ? AG_NONE : ag_param_number(request, "outcome");
    ag_filter filter = {ag_filter_term(wanted_user(request, subject)),
                        ag_filter_term(ag_param_text(request, "sessionId")), (uint64_t)(ag_or(outcome, -1) + 1)};
    return ag_print_in_start_order(request, subject, filter, print_numbered);
}

static bool passes(const ag_request *request, const ag_operation *operation, ag_str user, const ag_text_query *query)
{
    ag_str session = ag_param_text(request, "sessionId");
    ag_text_entry texts[] = {{AG_STR("statement"), operation->statement},
                             {AG_STR("error"), operation->detail},
                             {AG_STR("user"), operation->user},
                             {AG_STR("id"), operation->id}};
    return ag_set_allows(ag_param_set(request, "outcome"), operation->outcome) &&
           (!user.ptr || ag_str_eq(user, operation->user)) &&
           (!session.ptr || ag_str_eq(session, operation->session)) &&
           (!query->count || ag_find_text((ag_text_map){texts, AG_COUNT(texts)}, query));
}

static bool list_page(ag_request *request)
{
    ag_subject subject = subject_of(request);
    ag_str user = wanted_user(request, subject);
    ag_text_query query = ag_text_query_of(ag_param_text(request, "text"));
    ag_operation_key_list keys = {0};
    ag_scan *scan = ag_scan_begin(&request->reader, AG_OPERATIONS, AG_KEY(subject), AG_ASCENDING);
    if (!query.count)
        ag_scan_unmask(scan);
    ag_operation one;
    while (ag_scan_next(scan, &one)) {
        add_times(request, &one);
        if (passes(request, &one, user, &query))
            AG_APPEND(&request->arena, keys,
                      (ag_operation_key){ag_scan_number(scan, 1), one.start, one.execution_time, one.duration, one.rows,
                                         one.outcome, ag_arena_str(&request->arena, one.user)});
    }
    ag_scan_end(scan);
    ag_operation_page page = {(int64_t)keys.count};
    if (!ag_take_page(request, &ag_operation_key_type, &keys))
        return false;
    AG_EACH (key, keys)
        if (ag_read(&request->reader, AG_OPERATIONS, AG_KEY(subject, key->number), &one)) {
            complete_operation(request, subject, key->number, &one);
            AG_APPEND(&request->arena, page.items, one);
        }
    return ag_reply_with(request, &page);
}

static ag_candidate candidate_numbered(ag_reader *reader, ag_subject subject, int64_t number)
{
    ag_session session;
    ag_operation operation;
    if (is_session(subject) && ag_read(reader, AG_SESSIONS, AG_KEY(subject, number), &session))
        return (ag_candidate){session.user, session.id};
    if (!is_session(subject) && ag_read(reader, AG_OPERATIONS, AG_KEY(subject, number), &operation))
        return (ag_candidate){operation.user, operation.session, operation.id, operation.job_tag};
    ag_reader_damaged(reader, AG_NAMES);
    return (ag_candidate){0};
}

static bool show_named(ag_request *request, ag_str name, bool is_tag)
{
    ag_subject subject = subject_of(request);
    const char *noun = is_session(subject) ? "session" : "operation";
    ag_str user = is_tag ? AG_NO_STR : wanted_user(request, subject);
    ag_str session = is_tag || is_session(subject) ? AG_NO_STR : ag_param_text(request, "sessionId");
    ag_i64_list numbers = ag_name_numbers(&request->reader, subject, name);
    ag_ambiguity ambiguity = {0};
    int64_t found = AG_NONE;
    AG_EACH (number, numbers) {
        ag_candidate one = candidate_numbered(&request->reader, subject, *number);
        ag_str own_name = is_tag ? one.job_tag : is_session(subject) ? one.session : one.operation;
        if (!ag_str_eq(own_name, name) || (user.ptr && !ag_str_eq(user, one.user)) ||
            (session.ptr && !ag_str_eq(session, one.session)))
            continue;
        AG_APPEND(&request->arena, ambiguity.candidates, one);
        found = *number;
    }
    if (found == AG_NONE)
        return ag_fail(&request->err, AG_NOT_FOUND, "unknown %s: %.*s", noun, AG_FMT(name));
    if (ambiguity.candidates.count == 1) {
        print_numbered(request, subject, found);
        return true;
    }
    ambiguity.message = ag_arena_printf(&request->arena, "%zu %ss have this id: pick one with userId%s",
                                        ambiguity.candidates.count, noun, is_session(subject) ? "" : " and sessionId");
    request->status = 409;
    ag_value_print(&ag_ambiguity_type, &ambiguity, &request->json);
    return true;
}

static bool show(ag_request *request)
{
    return show_named(request, request->segments[0], false);
}

static bool show_tagged(ag_request *request)
{
    return show_named(request, ag_param_text(request, "jobTag"), true);
}

#define USER_PARAM                                                                \
    {                                                                             \
        "userId", AG_PARAM_TEXT, NULL, "Only this user's; plain, or in base64url" \
    }
#define SESSION_PARAM                                           \
    {                                                           \
        "sessionId", AG_PARAM_TEXT, NULL, "Only this session's" \
    }

#define ROUTES(prefix, title)                                                                                    \
    {prefix "/sessions",                                                                                         \
     AG_SCOPE_STORE,                                                                                             \
     AG_VIEWERS,                                                                                                 \
     list,                                                                                                       \
     &ag_session_list_type,                                                                                      \
     "A page of " title " sessions, in start order",                                                             \
     AG_PARAMS(AG_PAGE_PARAMS("100"), USER_PARAM, SESSION_PARAM)},                                               \
        {prefix "/sessions/{sessionId}", AG_SCOPE_STORE,       AG_VIEWERS, show, &ag_session_type,               \
         "One " title " session",        AG_PARAMS(USER_PARAM)},                                                 \
        {prefix "/operations",                                                                                   \
         AG_SCOPE_STORE,                                                                                         \
         AG_VIEWERS,                                                                                             \
         list,                                                                                                   \
         &ag_operation_list_type,                                                                                \
         "A page of " title " operations, in start order",                                                       \
         AG_PARAMS(AG_PAGE_PARAMS("100"), USER_PARAM, SESSION_PARAM,                                             \
                   {"outcome", AG_PARAM_CHOICE, NULL, "Only those that ended so", &ag_operation_outcome_type})}, \
    {                                                                                                            \
        prefix "/operations/{operationId}", AG_SCOPE_STORE, AG_VIEWERS, show, &ag_operation_type,                \
            "One " title " operation", AG_PARAMS(USER_PARAM, SESSION_PARAM)                                      \
    }

#define PAGE_PARAMS                                                                                        \
    AG_PARAMS(AG_BOUNDED_PAGE_PARAMS,                                                                      \
              {"sortBy", AG_PARAM_TEXT, "startTimestamp",                                                  \
               "Or executionTime, duration, producedRowCount, outcome or userId"},                         \
              AG_ORDER_PARAM("desc"), USER_PARAM, SESSION_PARAM,                                           \
              {"outcome", AG_PARAM_CHOICES, NULL, "Only those that ended so", &ag_operation_outcome_type}, \
              {"text", AG_PARAM_TEXT, NULL, "Words, each of which is in the statement, error, user or id"})

const ag_route ag_session_routes[] = {
    {"connect/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_page, &ag_operation_page_type,
     "A sorted, filtered page of Spark Connect operations", PAGE_PARAMS},
    {"thrift/summaries", AG_SCOPE_STORE, AG_VIEWERS, list_page, &ag_operation_page_type,
     "A sorted, filtered page of Thrift server operations", PAGE_PARAMS},
    ROUTES("connect", "Spark Connect"),
    {"connect/operations/detail", AG_SCOPE_STORE, AG_VIEWERS, show_tagged, &ag_operation_type,
     "One Spark Connect operation, by its job tag",
     AG_PARAMS({"jobTag", AG_PARAM_TEXT, NULL, "The operation's job tag", .is_required = true})},
    ROUTES("thrift", "Thrift server"),
    {0},
};
