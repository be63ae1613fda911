#include "server/api/extra/history.h"

#include "server/core/access.h"
#include "server/core/leases.h"

/* A log that cannot be replayed has no summary, and is passed over. Any other failure may pass, so it is reported. */
static ag_app_reader open_earlier(void *caller, const ag_listed_log *log)
{
    ag_request_history *runs = caller;
    if (runs->awaited >= AG_MAX_EARLIER_RUNS || runs->err.code)
        return (ag_app_reader){0};
    ag_extra_lease *extra = ag_take_lease(runs->request, log->head.app_id, log->head.attempt_id, true);
    runs->awaited += !extra;
    if (extra && extra->lease.err.code != AG_CORRUPT)
        runs->err = extra->lease.err;
    return extra && !extra->lease.err.code ? (ag_app_reader){&extra->reader, extra->lease.clock} : (ag_app_reader){0};
}

static bool may_view_earlier(void *caller, const ag_listed_log *log)
{
    return ag_access_may_view(((ag_request_history *)caller)->request, &log->head);
}

bool ag_request_history_begin(ag_request_history *self, ag_request *request)
{
    *self = (ag_request_history){{ag_access_outcomes(request), open_earlier, may_view_earlier, self}, request};
    return ag_await_first_scan(request, self->history.outcomes.view);
}

bool ag_request_history_end(ag_request_history *self)
{
    if (!self->awaited && self->err.code)
        self->request->err = self->err;
    return !self->awaited && !self->err.code;
}
