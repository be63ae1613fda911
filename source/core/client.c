#include "source/core/client.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/url.h"
#include "source/core/connections.h"

#include "source/core/buffer_pool.h"
#include "source/core/transfer.h"

enum {
    DEFAULT_TRIES = 8,
    FIRST_PAUSE = 50, /* Times are milliseconds. The pause doubles with each try. */
    MAX_PAUSE = 10 * 1000,
    MAX_MILLIS_WITHOUT_PROGRESS = 45 * 1000, /* No try begins this long after the last progress. */
    FAIL_FAST_TRIES = 2,
    FAIL_FAST_STALL = 2000,
    HOST_SLOTS = 64,
};

static struct {
    _Atomic int64_t requests, retries, failures, bytes;
} counters;

/* The hashes of hosts that used up a request's tries and have not answered since. Each request tries them only once,
 * so that an outage does not hold every caller for the whole back-off. */
static _Atomic uint64_t silent_hosts[HOST_SLOTS];

static _Thread_local bool thread_fails_fast, thread_tries_little;

void ag_remote_set_fail_fast(bool fails_fast)
{
    thread_fails_fast = fails_fast;
}

void ag_remote_set_few_tries(void)
{
    thread_tries_little = true;
}

static bool is_retryable(const ag_client_request *request, const ag_client_response *response)
{
    if (response->status < 300)
        return false;
    return request->is_retryable ? request->is_retryable(request->context, response)
                                 : ag_status_is_retryable(response->status);
}

static bool is_throttled(const ag_client_response *response)
{
    return response->status == 429 || response->status == 503;
}

static int64_t or_default(int64_t value, int64_t fallback)
{
    return value ? value : fallback;
}

/* Half of it is random, so that the requests which were throttled together do not come back together. */
static int64_t pause_after(const ag_client_request *request, int tries, const ag_client_response *response)
{
    int64_t first = or_default(is_throttled(response) ? request->first_throttled_pause_millis : 0,
                               or_default(request->first_pause_millis, FIRST_PAUSE));
    int64_t longest = first << AG_MIN(tries - 1, 16), seconds;
    int64_t pause = longest / 2 + (int64_t)(ag_random() % (uint64_t)(longest / 2 + 1));
    if (response->status && ag_str_to_i64(ag_client_header(response, "Retry-After"), &seconds) && seconds > 0)
        pause = AG_MAX(pause, AG_MIN(seconds, MAX_PAUSE) * 1000);
    return AG_MIN(pause, or_default(request->max_pause_millis, AG_MAX(first, MAX_PAUSE)));
}

static bool has_tries_left(const ag_client_request *request, int tries, const ag_client_response *response,
                           int64_t last_progress)
{
    int64_t limit = or_default(is_throttled(response) ? request->max_throttled_tries : 0,
                               or_default(request->max_tries, DEFAULT_TRIES));
    return tries < limit && (request->is_patient || ag_monotonic() - last_progress <= MAX_MILLIS_WITHOUT_PROGRESS);
}

static bool prepare(const ag_client_request *request, int64_t received, ag_try *try, ag_error *err)
{
    try->url.len = try->headers.len = 0;
    try->offset = request->offset + received;
    try->count = request->count - received;
    if (!request->prepare)
        ag_buf_add_str(&try->url, ag_str_of(request->url));
    else if (!request->prepare(request->context, try, err))
        return false;
    *ag_buf_reserve(&try->url, 1) = '\0';
    return true;
}

static bool try_until_done(const ag_client_request *request, ag_try *try, ag_client_response *response, ag_buf *range,
                           ag_error *err)
{
    int64_t last_progress = ag_monotonic();
    for (int tries = 1;; tries++) {
        size_t had = range->len;
        if (!prepare(request, (int64_t)had, try, err))
            return false;
        ag_error cause;
        ag_transfer_result result = ag_transfer(request, try, response, range, &cause);
        if (ag_remote_is_interrupted())
            return ag_fail(err, AG_IO, "%s: afterglow is stopping", request->subject);
        if (result == AG_TRANSFER_DECLINED) {
            *err = cause;
            return false;
        }
        bool is_counted = !request->is_not_storage;
        counters.requests += is_counted;
        uint64_t host = ag_stable_hash(ag_str_or(ag_str_of(request->peer), ag_url_authority(ag_buf_str(&try->url))), 1);
        uint64_t silent = host;
        _Atomic uint64_t *slot = &silent_hosts[host % HOST_SLOTS];
        bool may_retry =
            result == AG_TRANSFER_ANSWERED ? is_retryable(request, response) : result == AG_TRANSFER_BROKEN;
        if (!may_retry || range->len > had) {
            atomic_compare_exchange_strong(slot, &silent, 0);
            last_progress = ag_monotonic();
            tries = 0;
        }
        bool is_exhausted = !has_tries_left(request, tries, response, last_progress);
        if (may_retry && is_exhausted && tries > FAIL_FAST_TRIES)
            *slot = host;
        if (!may_retry || is_exhausted || *slot == host) {
            counters.failures += is_counted && (may_retry || result == AG_TRANSFER_REFUSED);
            return result == AG_TRANSFER_ANSWERED || ag_fail(err, AG_IO, "%s: %s", request->subject, cause.message);
        }
        counters.retries += is_counted;
        if (tries)
            ag_connections_pause(pause_after(request, tries, response));
    }
}

bool ag_client_send(const ag_client_request *request, ag_client_response *response, ag_error *err)
{
    ag_client_request fast = *request;
    fast.max_tries = fast.max_throttled_tries = request->max_tries == 1 ? 1 : FAIL_FAST_TRIES;
    fast.first_pause_millis = fast.first_throttled_pause_millis = 0;
    if (thread_fails_fast)
        fast.stall_millis = fast.connect_millis = FAIL_FAST_STALL;
    request = thread_fails_fast || thread_tries_little ? &fast : request;
    ag_try try = {0};
    ag_buf range = request->count ? ag_buffer_take((size_t)request->count) : (ag_buf){0};
    bool is_answered = try_until_done(request, &try, response, &range, err);
    if (is_answered && request->count && response->status / 100 == 2) {
        ag_buf_free(&response->body);
        response->body = range;
    } else
        ag_buf_free(&range);
    counters.bytes += request->is_not_storage ? 0 : (int64_t)response->body.len;
    ag_buf_free(&try.url);
    ag_buf_free(&try.headers);
    return is_answered;
}

ag_remote_counters ag_remote_count(void)
{
    return (ag_remote_counters){counters.requests, counters.retries,      counters.failures,
                                counters.bytes,    ag_connections_busy(), ag_connections_max()};
}
