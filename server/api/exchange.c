#include "server/api/exchange.h"

#include "server/api/router.h"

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

static void clear_reply(ag_request *request)
{
    request->json = (ag_json){.out = request->json.out};
    request->json.out.len = 0;
    request->download_name = AG_NO_STR;
    request->status = 200;
}

static void settle_head(ag_exchange *exchange)
{
    const ag_request *request = &exchange->request;
    const char *media_type = request->route->media_type ? request->route->media_type : AG_JSON_MEDIA_TYPE;
    exchange->head = (ag_reply_head){request->status, media_type, request->download_name};
}

bool ag_reply_flush(ag_request *request)
{
    ag_exchange *exchange = request->exchange;
    if (exchange->is_unwanted || request->reader.err.code)
        return false;
    if (request->json.out.len < PART_SIZE)
        return true;
    if (!exchange->has_sent)
        settle_head(exchange);
    exchange->has_sent = true;
    exchange->is_unwanted = !exchange->send_part(exchange, &request->json.out);
    return !exchange->is_unwanted;
}

static ag_exchange_outcome refuse(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    if (exchange->has_sent)
        return AG_EXCHANGE_BROKEN;
    clear_reply(request);
    ag_buf_add_utf8(&request->json.out, ag_str_of(request->err.message));
    exchange->head = (ag_reply_head){status_of(request->err.code), AG_TEXT_MEDIA_TYPE};
    return AG_EXCHANGE_DONE;
}

static void on_wake(ag_lease *lease)
{
    ag_exchange *exchange = lease->context;
    exchange->wake(exchange);
}

/* False if the exchange is parked, and from then on no longer this thread's. */
static bool ask_catalog(ag_exchange *exchange)
{
    const ag_request *request = &exchange->request;
    exchange->has_asked = true;
    exchange->lease =
        (ag_lease){request->app_id, request->attempt_id, request->route->scope == AG_SCOPE_STORE, on_wake, exchange};
    return !request->app_id.ptr || ag_catalog_acquire(request->catalog, &exchange->lease);
}

static bool run_resource(ag_request *request, const ag_lease *lease)
{
    clear_reply(request);
    request->reader = (ag_reader){lease->store, &request->arena, .log_links = request->exchange->api->log_links};
    request->clock = lease->clock;
    request->err.code = AG_OK;
    bool words_own_404 = request->route->scope == AG_SCOPE_SERVER && lease->err.code == AG_NOT_FOUND;
    if (lease->err.code && !words_own_404) {
        request->err = lease->err;
        return false;
    }
    bool answered = request->route->answer(request);
    /* A reader that has failed finds nothing, so whatever the resource made of that is wrong: a 404 too. */
    if (request->reader.err.code)
        request->err = request->reader.err;
    return answered && !request->reader.err.code && !request->exchange->is_unwanted;
}

void ag_exchange_begin(ag_exchange *exchange, ag_str target)
{
    ag_request *request = &exchange->request;
    ag_arena_reset(&request->arena);
    *request = (ag_request){.catalog = exchange->api->catalog,
                            .redactor = exchange->api->redactor,
                            .arena = request->arena,
                            .json.out = request->json.out,
                            .exchange = exchange};
    exchange->target = ag_arena_str(&request->arena, target);
    exchange->has_asked = exchange->has_retried = exchange->has_sent = exchange->is_unwanted = false;
}

ag_exchange_outcome ag_exchange_run(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    if (!request->route && !ag_route_request(request, exchange->target))
        return refuse(exchange);
    if (!exchange->has_asked && !ask_catalog(exchange))
        return AG_EXCHANGE_PARKED;

    bool answered = run_resource(request, &exchange->lease);
    bool is_damaged = request->reader.err.code == AG_CORRUPT;
    if (request->app_id.ptr)
        ag_catalog_release(request->catalog, &exchange->lease, is_damaged);
    if (is_damaged && !exchange->has_sent && !exchange->has_retried) {
        exchange->has_retried = true;
        exchange->has_asked = false;
        return ag_exchange_run(exchange);
    }
    if (!answered)
        return refuse(exchange);
    request->err.code = AG_OK;
    if (!exchange->has_sent)
        settle_head(exchange);
    return AG_EXCHANGE_DONE;
}

void ag_exchange_free(ag_exchange *exchange)
{
    ag_arena_free(&exchange->request.arena);
    ag_buf_free(&exchange->request.json.out);
}
