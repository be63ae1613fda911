#include "server/core/lifecycle.h"

#include "redact/records.h"
#include "server/core/access.h"
#include "server/core/export.h"
#include "server/core/leases.h"
#include "server/core/router.h"
#include "server/core/scheduler.h"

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

static void close_writer(ag_request *request)
{
    if (request->writer.close)
        request->writer.close(request->writer.context);
    request->writer = (ag_body_writer){0};
}

static void clear_reply(ag_request *request, int status, const char *media_type)
{
    close_writer(request);
    request->json = (ag_json){.out = request->json.out};
    request->json.out.len = 0;
    request->download_name = request->suggested_name = request->notice = AG_NO_STR;
    request->status = status;
    request->media_type = media_type ? media_type : AG_JSON_MEDIA_TYPE;
}

static ag_request_state finish(ag_request *request)
{
    request->err.code = AG_OK;
    ag_access_log_change(request);
    return AG_REQUEST_DONE;
}

static ag_request_state refuse(ag_request *request)
{
    if (request->has_sent || request->is_unwanted)
        return AG_REQUEST_BROKEN;
    bool has_own_status = request->refusal && request->err.code == AG_BAD_REQUEST;
    clear_reply(request, has_own_status ? request->refusal : status_of(request->err.code), AG_TEXT_MEDIA_TYPE);
    request->varies_by_accept = false;
    ag_buf_add_utf8(&request->json.out, ag_mask_message(ag_str_of(request->err.message), &request->arena));
    ag_access_log_change(request);
    return AG_REQUEST_DONE;
}

static void on_lease_ready(ag_lease *lease)
{
    ag_request *request = lease->context;
    request->transport->wake(request);
}

/* Returns false if the request is parked. Another thread may then have it already, so *is_done is set first. */
static bool acquire(ag_request *request, bool *is_done, bool needs_store)
{
    *is_done = true;
    request->lease = (ag_lease){request->app_id, request->attempt_id, needs_store, on_lease_ready, request};
    return !request->app_id.ptr || ag_catalog_acquire(request->catalog, &request->lease);
}

static void choose_newest_attempt(ag_request *request)
{
    const ag_listed_app *app = ag_access_app(request, request->app_id);
    if (app && !ag_access_attempt(request, request->app_id, AG_NO_STR))
        request->attempt_id = ag_arena_str(&request->arena, app->logs[0]->head.attempt_id);
    ag_access_release(request);
}

static bool write_reply(ag_request *request)
{
    clear_reply(request, 200, request->route->media_type);
    if (request->export)
        ag_reply_export_begin(request);
    if (request->route->scope != AG_SCOPE_STORE)
        ag_mask_printed_values(&request->json, &request->arena);
    bool answered = ag_wants_schema_only(request) || request->route->answer(request);
    if (request->export)
        ag_reply_export_end(request);
    return answered;
}

/* During an outage, a 404 would tell a client that the log has been deleted. The cause of the outage may name places,
 * so it is left to /healthz. */
static void fail_if_storage_is_down(ag_request *request)
{
    ag_root_states roots = ag_catalog_roots(request->catalog, &request->arena);
    AG_EACH (root, roots)
        if (root->is_in_outage)
            ag_fail(&request->err, AG_UNAVAILABLE,
                    "%.*s is not listed, and a log directory cannot be scanned now: see /healthz",
                    AG_FMT(request->app_id));
}

static bool run_resource(ag_request *request)
{
    const ag_lease *lease = &request->lease;
    request->clock = lease->clock;
    request->is_store_damaged = false;
    request->err.code = AG_OK;
    ag_reply_add_store(request, lease);
    if (!ag_access_check_path(request)) /* The log may have been replaced since the first check. */
        return false;
    if (lease->store && !ag_access_may_view(request, &ag_store_meta_of(lease->store)->head))
        return ag_access_deny(request); /* The store may be of another log than the one that is listed. */
    bool has_own_404 = request->route->scope == AG_SCOPE_SERVER && lease->err.code == AG_NOT_FOUND;
    bool is_kept =
        lease->err.code == AG_NOT_FOUND && !request->route->is_sparks && !has_own_404 && ag_access_kept(request);
    request->schedule.is_uncacheable |= is_kept;
    if (lease->err.code && !has_own_404 && !(is_kept && request->route->serves_kept)) {
        request->err = lease->err;
        if (is_kept)
            ag_fail(&request->err, AG_NOT_FOUND,
                    "The log of %.*s has been cleaned away. Its diagnosis and cost are kept.", AG_FMT(request->app_id));
        ag_access_release(request);
        return false;
    }
    bool answered = write_reply(request);
    ag_access_release(request);
    request->is_store_damaged = request->reader.err.code == AG_CORRUPT;
    ag_close_extra_readers(request);
    /* A reader that has failed finds nothing, so whatever the resource made of that is wrong, even a 404. */
    if (request->reader.err.code)
        request->err = request->reader.err;
    return answered && !request->reader.err.code && !request->is_unwanted;
}

/* Fills the next part while the last one is being sent, and parks only then. */
static ag_request_state run_writer(ag_request *request)
{
    ag_body_writer *writer = &request->writer;
    do {
        while (writer->state == AG_BODY_MORE && request->json.out.len < AG_REPLY_PART_SIZE)
            writer->state = writer->step(writer->context);
        if (request->transport->park_if_sending && request->transport->park_if_sending(request))
            return AG_REQUEST_PARKED;
    } while (writer->state == AG_BODY_MORE && ag_reply_flush(request));
    bool is_done = writer->state == AG_BODY_DONE;
    close_writer(request);
    return is_done ? finish(request) : refuse(request);
}

/* The new target passes every check that a new request does. */
static ag_request_state forward(ag_request *request)
{
    request->target = request->forward;
    request->has_lease = false;
    request->forward = AG_NO_STR;
    request->route = NULL;
    request->query = (ag_str_map){0};
    return ag_request_run(request);
}

static bool parse(ag_request *request)
{
    return ag_route_request(request) && ag_access_admit(request) && ag_route_body(request) &&
           ag_params_check(request) && ag_reply_export_plan(request);
}

ag_request_state ag_request_run(ag_request *request)
{
    if (!request->route && !parse(request))
        return refuse(request);
    if (request->writer.step) /* The request was parked for its client. */
        return run_writer(request);
    if (ag_wants_schema_only(request)) { /* A schema shows nothing of any application. */
        write_reply(request);
        return finish(request);
    }
    /* The ACLs are in the listing, so it must know the application before anybody may start its replay. */
    bool takes_newest = request->route->defaults_to_newest || (request->max_kept_bytes && request->app_id.ptr);
    bool needs_attempt = takes_newest && !request->attempt_id.ptr;
    bool needs_listing = needs_attempt || !ag_access_sees_all(request);
    if (!request->has_awaited_listing && needs_listing && !acquire(request, &request->has_awaited_listing, false))
        return AG_REQUEST_PARKED;
    if (!request->has_lease) {
        if (needs_attempt)
            choose_newest_attempt(request);
        if (!ag_access_check_path(request))
            return refuse(request);
        if (!acquire(request, &request->has_lease, request->route->scope == AG_SCOPE_STORE))
            return AG_REQUEST_PARKED;
    }

    request->reader = (ag_reader){request->lease.store, &request->arena, .log_links = request->api->log_links};
    ag_schedule_begin(request);
    bool answered = ag_schedule_end(request, run_resource(request));
    if (ag_park_for_extra_leases(request) || ag_schedule_park(request))
        return AG_REQUEST_PARKED;
    if (request->app_id.ptr)
        ag_catalog_release(request->catalog, &request->lease, request->is_store_damaged);
    ag_release_extra_leases(request);
    if (request->reader.err.code == AG_CORRUPT && !request->has_sent && !request->has_retried) {
        request->has_retried = true;
        request->has_lease = false;
        return ag_request_run(request);
    }
    if (request->err.code == AG_NOT_FOUND && request->lease.err.code == AG_NOT_FOUND && request->method == AG_GET)
        fail_if_storage_is_down(request);
    if (!answered)
        return refuse(request);
    if (request->writer.step)
        return run_writer(request);
    return request->forward.ptr ? forward(request) : finish(request);
}

void ag_request_begin(ag_request *request, const ag_api *api, const ag_transport *transport, ag_method method,
                      ag_str target)
{
    ag_arena_reset(&request->arena);
    *request = (ag_request){api, transport, api->catalog, request->arena, method, .json.out = request->json.out};
    request->target = ag_arena_str(&request->arena, target);
}

/* Another thread may cancel the request at any time, so this must not write the struct as a whole. */
void ag_request_ask_within(ag_request *request, ag_str target, size_t max_bytes)
{
    request->method = AG_GET;
    request->target = target;
    request->max_kept_bytes = max_bytes;
    request->accept = request->app_id = request->attempt_id = AG_NO_STR;
    request->route = NULL;
    request->query = (ag_str_map){0};
    request->err.code = AG_OK;
    request->refusal = 0;
    request->has_awaited_listing = request->has_lease = request->has_retried = false;
    request->schedule = (ag_schedule){0};
}

void ag_request_free(ag_request *request)
{
    ag_arena_free(&request->arena);
    ag_buf_free(&request->json.out);
}
