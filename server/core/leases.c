#include "server/core/leases.h"

#include "server/core/access.h"

/* Each awaited lease counts down once, and so does the end of the run. The last of them takes the count below zero. */
static void count_down(ag_request *request)
{
    if (--request->awaited_leases >= 0)
        return;
    request->awaited_leases = 0;
    request->transport->wake(request);
}

static void on_wake(ag_lease *lease)
{
    count_down(lease->context);
}

static ag_extra_lease *find_lease(const ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    for (ag_extra_lease *extra = request->extra_leases; extra; extra = extra->next)
        if (!extra->is_rescan && extra->lease.needs_store == needs_store && ag_str_eq(extra->lease.app_id, app_id) &&
            ag_same_attempt_id(extra->lease.attempt_id, attempt_id))
            return extra;
    return NULL;
}

static ag_extra_lease *add_lease(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    ag_arena *arena = &request->arena;
    ag_extra_lease *extra = AG_ARENA_NEW(arena, ag_extra_lease, 1);
    extra->lease =
        (ag_lease){ag_arena_str(arena, app_id), ag_arena_str(arena, attempt_id), needs_store, on_wake, request};
    extra->next = request->extra_leases;
    return request->extra_leases = extra;
}

static void ask_for(ag_request *request, ag_extra_lease *extra, bool (*ask_catalog)(ag_catalog *, ag_lease *))
{
    request->awaited_leases++;
    extra->is_awaited = !ask_catalog(request->catalog, &extra->lease);
    if (!extra->is_awaited)
        request->awaited_leases--;
}

static ag_extra_lease *acquire(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    ag_extra_lease *extra = add_lease(request, app_id, attempt_id, needs_store);
    if (needs_store && !ag_access_sees_all(request) && !ag_access_attempt(request, app_id, attempt_id)) {
        ag_fail(&extra->lease.err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(app_id));
        return extra;
    }
    ask_for(request, extra, ag_catalog_acquire);
    return extra;
}

ag_extra_lease *ag_take_lease(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    ag_extra_lease *extra = find_lease(request, app_id, attempt_id, needs_store);
    if (needs_store)
        ag_access_app(request, app_id); /* This makes the application an input, however the resource has found it. */
    if (!extra)
        extra = acquire(request, app_id, attempt_id, needs_store);
    if (extra->is_awaited)
        return NULL;
    if (extra->lease.store && !ag_access_may_view(request, &ag_store_meta_of(extra->lease.store)->head)) {
        ag_catalog_release(request->catalog, &extra->lease, false); /* It is of another log than the listed one. */
        ag_fail(&extra->lease.err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(app_id));
    }
    ag_reply_add_store(request, &extra->lease);
    if (!extra->reader.arena) {
        extra->reader = request->reader;
        extra->reader.store = extra->lease.store;
    }
    return extra;
}

bool ag_await_rescan(ag_request *request, ag_str app_id)
{
    ag_extra_lease *extra = request->extra_leases;
    while (extra && !extra->is_rescan)
        extra = extra->next;
    if (!extra) {
        extra = add_lease(request, app_id, AG_NO_STR, false);
        extra->is_rescan = true;
        ask_for(request, extra, ag_catalog_begin_rescan);
    }
    return !extra->is_awaited;
}

bool ag_await_first_scan(ag_request *request, const ag_view *view)
{
    return !view->is_partial || ag_await_rescan(request, AG_NO_STR);
}

bool ag_park_for_extra_leases(ag_request *request)
{
    bool must_wait = false;
    for (ag_extra_lease *extra = request->extra_leases; extra; extra = extra->next) {
        must_wait |= extra->is_awaited;
        extra->is_awaited = false; /* It will have been granted by the next run. */
    }
    if (must_wait)
        count_down(request);
    return must_wait;
}

void ag_close_extra_readers(ag_request *request)
{
    for (ag_extra_lease *extra = request->extra_leases; extra; extra = extra->next) {
        if (extra->reader.err.code)
            request->reader.err = extra->reader.err;
        extra->is_damaged = extra->reader.err.code == AG_CORRUPT;
        extra->reader = (ag_reader){0};
    }
}

void ag_release_extra_leases(ag_request *request)
{
    for (ag_extra_lease *extra = request->extra_leases; extra; extra = extra->next)
        ag_catalog_release(request->catalog, &extra->lease, extra->is_damaged);
    request->extra_leases = NULL;
}
