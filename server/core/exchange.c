#include "server/core/exchange.h"

#include "redact/records.h"
#include "server/core/export.h"
#include "server/core/params.h"
#include "server/core/router.h"

/* A reply below this size goes out whole, with its length. */
enum { PART_SIZE = 200 << 10 };

static int status_of(ag_code code)
{
    switch (code) {
    case AG_BAD_REQUEST:
        return 400;
    case AG_NOT_FOUND:
        return 404;
    case AG_CONFLICT:
        return 409;
    case AG_UNAVAILABLE:
        return 503;
    case AG_NO_SPACE:
        return 507;
    default:
        return 500;
    }
}

static void close_rest(ag_request *request)
{
    if (request->rest.close)
        request->rest.close(request->rest.state);
    request->rest = (ag_reply_rest){0};
}

static void clear_reply(ag_request *request)
{
    close_rest(request);
    request->json = (ag_json){.out = request->json.out};
    request->json.out.len = 0;
    request->download_name = AG_NO_STR;
    request->status = 200;
}

static void settle_head(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    const char *media_type = request->route->media_type ? request->route->media_type : AG_JSON_MEDIA_TYPE;
    exchange->head = (ag_reply_head){request->status, media_type, request->download_name};
    ag_reply_export_describe(request, &exchange->head);
}

bool ag_reply_flush(ag_request *request)
{
    ag_exchange *exchange = request->exchange;
    if (exchange->is_unwanted || request->reader.err.code)
        return false;
    ag_buf *body = request->export ? ag_reply_export_body(request) : &request->json.out;
    if (body->len < PART_SIZE)
        return true;
    if (!exchange->has_sent)
        settle_head(exchange);
    exchange->has_sent = true;
    exchange->is_unwanted = !exchange->send_part(exchange, body);
    return !exchange->is_unwanted;
}

static ag_exchange_outcome refuse(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    if (exchange->has_sent)
        return AG_EXCHANGE_BROKEN;
    clear_reply(request);
    ag_buf_add_utf8(&request->json.out, ag_mask_message(ag_str_of(request->err.message), &request->arena));
    bool is_refusal = request->refusal && request->err.code == AG_BAD_REQUEST;
    exchange->head = (ag_reply_head){is_refusal ? request->refusal : status_of(request->err.code), AG_TEXT_MEDIA_TYPE};
    ag_access_record(request, exchange->target, exchange->head.status);
    return AG_EXCHANGE_DONE;
}

static void on_wake(ag_lease *lease)
{
    ag_exchange *exchange = lease->context;
    exchange->wake(exchange);
}

/* False if the exchange is parked, and from then on no longer this thread's. */
static bool ask_catalog(ag_exchange *exchange, bool *has_asked, bool needs_store)
{
    const ag_request *request = &exchange->request;
    *has_asked = true;
    exchange->lease = (ag_lease){request->app_id, request->attempt_id, needs_store, on_wake, exchange};
    return !request->app_id.ptr || ag_catalog_acquire(request->catalog, &exchange->lease);
}

static void choose_newest_attempt(ag_request *request)
{
    const ag_listed_app *app = ag_access_app(request, request->app_id);
    if (app && !ag_access_attempt(request, request->app_id, AG_NO_STR))
        request->attempt_id = ag_arena_str(&request->arena, app->logs[0]->head.attempt_id);
    ag_access_release(request);
}

static bool answer(ag_request *request)
{
    if (request->export)
        ag_reply_export_begin(request);
    if (request->route->scope != AG_SCOPE_STORE)
        ag_mask_printed_values(&request->json, &request->arena);
    bool answered = ag_reply_export_is_empty(request) || request->route->answer(request);
    if (request->export)
        ag_reply_export_end(request);
    return answered;
}

/* A 404 would tell a client that the log has been deleted. The cause may name places, so it is left to /healthz. */
static void doubt_absence(ag_request *request)
{
    ag_root_states roots = ag_catalog_roots(request->catalog, &request->arena);
    AG_EACH (root, roots)
        if (root->problem && ag_source_is_remote(root->path))
            ag_fail(&request->err, AG_UNAVAILABLE,
                    "%.*s is not listed, and a log directory cannot be scanned now: see /healthz",
                    AG_FMT(request->app_id));
}

static bool run_resource(ag_request *request, const ag_lease *lease)
{
    clear_reply(request);
    request->reader = (ag_reader){lease->store, &request->arena, .log_links = request->exchange->api->log_links};
    request->clock = lease->clock;
    request->err.code = AG_OK;
    if (!ag_access_check_path(request)) /* again, since the log may have been replaced during the wait */
        return false;
    if (lease->store && !ag_access_may_view(request, &ag_store_meta_of(lease->store)->head))
        return ag_access_deny(request); /* The store may be of another log than the one that is listed. */
    bool words_own_404 = request->route->scope == AG_SCOPE_SERVER && lease->err.code == AG_NOT_FOUND;
    if (lease->err.code && !words_own_404) {
        request->err = lease->err;
        return false;
    }
    bool answered = answer(request);
    ag_access_release(request);
    /* A reader that has failed finds nothing, so whatever the resource made of that is wrong: a 404 too. */
    if (request->reader.err.code)
        request->err = request->reader.err;
    return answered && !request->reader.err.code && !request->exchange->is_unwanted;
}

void ag_exchange_ask(ag_exchange *exchange, const ag_question *question)
{
    ag_request *request = &exchange->request;
    ag_arena_reset(&request->arena);
    *request = (ag_request){.catalog = exchange->api->catalog,
                            .method = question->method,
                            .policy = &exchange->api->policy,
                            .caller = question->caller,
                            .arena = request->arena,
                            .json.out = request->json.out,
                            .exchange = exchange};
    request->accept = ag_arena_str(&request->arena, question->accept);
    exchange->target = ag_arena_str(&request->arena, question->target);
    exchange->content_type = ag_arena_str(&request->arena, question->content_type);
    exchange->body = ag_arena_str(&request->arena, question->body);
    exchange->rest_step = AG_REST_MORE;
    exchange->has_looked = exchange->has_asked = false;
    exchange->has_retried = exchange->has_sent = exchange->is_unwanted = false;
}

void ag_exchange_begin(ag_exchange *exchange, ag_str target)
{
    ag_exchange_ask(exchange, &(ag_question){AG_GET, target, .caller.is_local = true});
}

static bool understand(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    return ag_route_request(request, exchange->target) && ag_access_admit(request) &&
           ag_route_body(request, exchange->content_type, exchange->body) &&
           ag_params_check(request, request->route->params) && ag_reply_export_plan(request);
}

static ag_exchange_outcome finish(ag_exchange *exchange)
{
    exchange->request.err.code = AG_OK;
    if (!exchange->has_sent)
        settle_head(exchange);
    ag_access_record(&exchange->request, exchange->target, exchange->head.status);
    return AG_EXCHANGE_DONE;
}

/* It fills the next part while the last one is sent, and parks only then. */
static ag_exchange_outcome write_rest(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    do {
        while (exchange->rest_step == AG_REST_MORE && request->json.out.len < PART_SIZE)
            exchange->rest_step = request->rest.step(request->rest.state);
        if (exchange->park_if_sending && exchange->park_if_sending(exchange))
            return AG_EXCHANGE_PARKED;
    } while (exchange->rest_step == AG_REST_MORE && ag_reply_flush(request));
    close_rest(request);
    return exchange->rest_step == AG_REST_DONE ? finish(exchange) : refuse(exchange);
}

/* The new target passes every check that a request does. */
static ag_exchange_outcome forward(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    exchange->target = request->forward;
    exchange->has_asked = false;
    request->forward = AG_NO_STR;
    request->route = NULL;
    request->query = (ag_str_map){0};
    return ag_exchange_run(exchange);
}

ag_exchange_outcome ag_exchange_run(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    if (!request->route && !understand(exchange))
        return refuse(exchange);
    if (request->rest.step) /* It was parked for its client. */
        return write_rest(exchange);
    if (ag_reply_export_is_empty(request)) { /* it shows nothing of any application */
        clear_reply(request);
        answer(request);
        return finish(exchange);
    }
    /* The ACLs are in the listing, so it must know the application before anybody may start its replay. */
    bool needs_attempt = request->route->defaults_to_newest && !request->attempt_id.ptr;
    bool needs_look = needs_attempt || !ag_access_sees_all(request);
    if (!exchange->has_looked && needs_look && !ask_catalog(exchange, &exchange->has_looked, false))
        return AG_EXCHANGE_PARKED;
    if (!exchange->has_asked && needs_attempt)
        choose_newest_attempt(request);
    if (!exchange->has_asked && !ag_access_check_path(request))
        return refuse(exchange);
    if (!exchange->has_asked && !ask_catalog(exchange, &exchange->has_asked, request->route->scope == AG_SCOPE_STORE))
        return AG_EXCHANGE_PARKED;

    bool answered = run_resource(request, &exchange->lease);
    if (ag_loans_await(exchange))
        return AG_EXCHANGE_PARKED;
    if (request->app_id.ptr)
        ag_catalog_release(request->catalog, &exchange->lease, request->reader.err.code == AG_CORRUPT);
    answered &= ag_loans_return(exchange);
    bool is_damaged = request->reader.err.code == AG_CORRUPT;
    if (is_damaged && !exchange->has_sent && !exchange->has_retried) {
        exchange->has_retried = true;
        exchange->has_asked = false;
        return ag_exchange_run(exchange);
    }
    if (request->err.code == AG_NOT_FOUND && exchange->lease.err.code == AG_NOT_FOUND && request->method == AG_GET)
        doubt_absence(request);
    if (!answered)
        return refuse(exchange);
    if (request->rest.step)
        return write_rest(exchange);
    return request->forward.ptr ? forward(exchange) : finish(exchange);
}

void ag_exchange_free(ag_exchange *exchange)
{
    ag_arena_free(&exchange->request.arena);
    ag_buf_free(&exchange->request.json.out);
}
