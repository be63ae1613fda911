#include "server/core/leases.h"

#include "server/core/exchange.h"

/* Each awaited loan counts down once, and so does the end of the run. The last of them takes the count below zero. */
static void count_down(ag_exchange *exchange)
{
    if (--exchange->loans.unanswered >= 0)
        return;
    exchange->loans.unanswered = 0;
    exchange->wake(exchange);
}

static void on_wake(ag_lease *lease)
{
    count_down(lease->context);
}

static ag_loan *find_loan(const ag_loans *loans, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    for (ag_loan *loan = loans->first; loan; loan = loan->next)
        if (!loan->is_rescan && loan->lease.needs_store == needs_store && ag_str_eq(loan->lease.app_id, app_id) &&
            ag_same_attempt_id(loan->lease.attempt_id, attempt_id))
            return loan;
    return NULL;
}

static ag_loan *add_loan(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    ag_arena *arena = &request->arena;
    ag_loans *loans = &request->exchange->loans;
    ag_loan *loan = AG_ARENA_NEW(arena, ag_loan, 1);
    loan->lease = (ag_lease){ag_arena_str(arena, app_id), ag_arena_str(arena, attempt_id), needs_store, on_wake,
                             request->exchange};
    loan->next = loans->first;
    return loans->first = loan;
}

static void ask(ag_request *request, ag_loan *loan, bool (*ask_catalog)(ag_catalog *, ag_lease *))
{
    ag_loans *loans = &request->exchange->loans;
    loans->unanswered++;
    loan->is_awaited = !ask_catalog(request->catalog, &loan->lease);
    if (!loan->is_awaited)
        loans->unanswered--;
}

static ag_loan *take_loan(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    ag_loan *loan = add_loan(request, app_id, attempt_id, needs_store);
    if (needs_store && !ag_access_sees_all(request) && !ag_access_attempt(request, app_id, attempt_id)) {
        ag_fail(&loan->lease.err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(app_id));
        return loan;
    }
    ask(request, loan, ag_catalog_acquire);
    return loan;
}

ag_loan *ag_borrow(ag_request *request, ag_str app_id, ag_str attempt_id, bool needs_store)
{
    ag_loan *loan = find_loan(&request->exchange->loans, app_id, attempt_id, needs_store);
    if (!loan)
        loan = take_loan(request, app_id, attempt_id, needs_store);
    if (loan->is_awaited)
        return NULL;
    if (loan->lease.store && !ag_access_may_view(request, &ag_store_meta_of(loan->lease.store)->head)) {
        ag_catalog_release(request->catalog, &loan->lease, false); /* It is of another log than the listed one. */
        ag_fail(&loan->lease.err, AG_NOT_FOUND, "no such app: %.*s", AG_FMT(app_id));
    }
    loan->reader.store = loan->lease.store;
    loan->reader.arena = &request->arena;
    loan->reader.log_links = request->reader.log_links;
    return loan;
}

bool ag_await_rescan(ag_request *request, ag_str app_id)
{
    ag_loan *loan = request->exchange->loans.first;
    while (loan && !loan->is_rescan)
        loan = loan->next;
    if (!loan) {
        loan = add_loan(request, app_id, AG_NO_STR, false);
        loan->is_rescan = true;
        ask(request, loan, ag_catalog_begin_rescan);
    }
    return !loan->is_awaited;
}

bool ag_await_first_scan(ag_request *request, const ag_view *view)
{
    return !view->is_partial || ag_await_rescan(request, AG_NO_STR);
}

bool ag_loans_await(ag_exchange *exchange)
{
    bool must_wait = false;
    for (ag_loan *loan = exchange->loans.first; loan; loan = loan->next) {
        must_wait |= loan->is_awaited;
        loan->is_awaited = false; /* by the time of the next run */
    }
    if (must_wait)
        count_down(exchange);
    return must_wait;
}

bool ag_loans_return(ag_exchange *exchange)
{
    ag_request *request = &exchange->request;
    bool are_sound = true;
    for (ag_loan *loan = exchange->loans.first; loan; loan = loan->next) {
        if (loan->reader.err.code) {
            request->err = request->reader.err = loan->reader.err;
            are_sound = false;
        }
        ag_catalog_release(request->catalog, &loan->lease, loan->reader.err.code == AG_CORRUPT);
    }
    exchange->loans.first = NULL;
    return are_sound;
}
