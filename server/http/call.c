#include "server/http/call.h"

#include <sys/eventfd.h>

#include "base/log.h"
#include "base/map.h"
#include "base/thread.h"
#include "server/core/router.h"
#include "source/remote.h"

/* Finished calls are kept with their buffers, so that an ordinary request allocates none. */
enum { MAX_SPARE_CALLS = 64, MAX_SPARE = 512 << 10 };

/* So that a few slow resources do not hold up all others on a small machine. */
enum { MIN_WORKERS = 4 };

struct ag_workers {
    const ag_api *api;
    ag_identity *identity;
    ag_pool *pool;
    int bell;

    pthread_mutex_t lock;
    ag_call *first, *last; /* the mailbox */
    ag_map waiting;        /* the calls that wait for a client, parked or on a worker, by their addresses */
    bool is_stopping;

    ag_call *spare; /* the loop's */
    int spare_count;
};

static void post(ag_call *call)
{
    ag_workers *workers = call->workers;
    pthread_mutex_lock(&workers->lock);
    bool was_empty = !workers->first;
    if (!call->is_in_mailbox) { /* only at a stop can the end overtake a part */
        call->next = NULL;
        *(was_empty ? &workers->first : &workers->last->next) = call;
        workers->last = call;
    }
    call->is_in_mailbox = true;
    call->is_sending = call->news == AG_CALL_PART;
    pthread_mutex_unlock(&workers->lock);
    if (was_empty)
        eventfd_write(workers->bell, 1);
}

/* Returns whether the client takes more. If so, the loop is done with call->bytes. */
static bool wait_for_client(ag_call *call)
{
    ag_workers *workers = call->workers;
    pthread_mutex_lock(&workers->lock);
    if (call->is_sending && !workers->is_stopping) {
        ag_pool_block_begin();
        ag_map_put_id(&workers->waiting, (intptr_t)call)->value = call;
        while (call->is_sending && !workers->is_stopping)
            pthread_cond_wait(&call->part_is_sent, &workers->lock);
        ag_map_remove(&workers->waiting, ag_map_find_id(&workers->waiting, (intptr_t)call));
        ag_pool_block_end();
    }
    bool takes_more = !call->is_sending && !call->is_client_gone;
    pthread_mutex_unlock(&workers->lock);
    return takes_more;
}

static bool park_if_sending(ag_exchange *exchange)
{
    ag_call *call = (ag_call *)exchange;
    ag_workers *workers = call->workers;
    pthread_mutex_lock(&workers->lock);
    bool parks = call->is_parked = call->is_sending && !workers->is_stopping;
    if (parks)
        ag_map_put_id(&workers->waiting, (intptr_t)call)->value = call;
    pthread_mutex_unlock(&workers->lock);
    return parks;
}

/* A long reply that cannot park keeps its thread for as long as its client likes, so it must leave one for others. */
static bool secure_thread(ag_call *call)
{
    if (call->exchange.request.rest.step || call->is_pinned)
        return true;
    call->is_pinned = ag_pool_pin(call->workers->pool);
    if (!call->is_pinned)
        call->refusal = "The server has too many long replies under way for the threads that it can start.";
    return call->is_pinned;
}

/* Moves the body into call->bytes. Unless it is compressed on the way, the two buffers just change places. */
static void pack(ag_call *call, ag_buf *body, bool is_last)
{
    call->bytes.len = 0;
    if (call->accepts_gzip && !call->gzip && !call->exchange.head.download_name.ptr)
        call->gzip = ag_gzip_new();
    call->accepts_gzip = call->is_gzipped = call->gzip; /* A reply that begins plain stays so. */
    if (call->is_gzipped) {
        ag_gzip_add(call->gzip, ag_buf_str(body), is_last, &call->bytes);
        body->len = 0;
        return;
    }
    ag_buf empty = call->bytes;
    call->bytes = *body;
    *body = empty;
}

static bool send_part(ag_exchange *exchange, ag_buf *part)
{
    ag_call *call = (ag_call *)exchange;
    if (!wait_for_client(call))
        return false;
    pack(call, part, false);
    if (call->wants_head_only) /* the head is settled, and the length is not worth the work */
        return false;
    if (!secure_thread(call))
        return false;
    call->news = AG_CALL_PART;
    post(call);
    return true;
}

static void run(void *argument)
{
    ag_call *call = argument;
    ag_exchange *exchange = &call->exchange;
    if (call->token.ptr)
        ag_identity_verify(call->workers->identity, call->token, &call->credentials, &exchange->request.caller);
    call->token = AG_NO_STR;
    ag_exchange_outcome outcome = ag_exchange_run(exchange);
    if (outcome == AG_EXCHANGE_PARKED)
        return;
    const ag_error *err = &exchange->request.err;
    bool is_our_failure = outcome == AG_EXCHANGE_BROKEN ? !exchange->is_unwanted : err->code >= AG_CORRUPT;
    if (is_our_failure) /* a query may hold a token */
        ag_log_message(AG_ERROR, "%.*s: %s", AG_FMT(ag_path_of(exchange->target)), err->message);

    bool is_whole = wait_for_client(call) && outcome == AG_EXCHANGE_DONE;
    if (call->is_pinned)
        ag_pool_unpin(call->workers->pool);
    call->is_pinned = false;
    if (is_whole)
        pack(call, &exchange->request.json.out, true);
    ag_gzip_free(call->gzip);
    call->gzip = NULL;
    call->news = is_whole ? AG_CALL_END : AG_CALL_BROKEN;
    post(call);
}

static void submit(ag_exchange *exchange)
{
    ag_call *call = (ag_call *)exchange;
    ag_pool_submit(call->workers->pool, run, call);
}

ag_call *ag_call_new(ag_workers *workers)
{
    ag_call *call = workers->spare;
    if (!call) {
        call = AG_NEW(ag_call);
        *call = (ag_call){
            {workers->api, send_part, submit, park_if_sending}, workers, .part_is_sent = PTHREAD_COND_INITIALIZER};
        return call;
    }
    workers->spare = call->next;
    workers->spare_count--;
    call->is_described = call->has_begun_reply = call->is_client_gone = false;
    call->refusal = NULL;
    ag_arena_reset(&call->credentials);
    return call;
}

void ag_call_start(ag_call *call, const ag_question *question)
{
    ag_exchange_ask(&call->exchange, question);
    submit(&call->exchange);
}

/* Called with the lock. */
static void end_wait(ag_call *call)
{
    if (call->is_parked)
        submit(&call->exchange);
    else
        pthread_cond_signal(&call->part_is_sent);
    call->is_parked = false;
}

void ag_call_part_sent(ag_call *call, bool is_client_gone)
{
    pthread_mutex_lock(&call->workers->lock);
    call->is_sending = false;
    call->is_client_gone = is_client_gone;
    if (call->is_parked)
        ag_map_remove(&call->workers->waiting, ag_map_find_id(&call->workers->waiting, (intptr_t)call));
    end_wait(call);
    pthread_mutex_unlock(&call->workers->lock);
}

static void free_call(ag_call *call)
{
    ag_exchange_free(&call->exchange);
    ag_buf_free(&call->bytes);
    ag_arena_free(&call->credentials);
    pthread_cond_destroy(&call->part_is_sent);
    free(call);
}

void ag_call_release(ag_call *call)
{
    ag_workers *workers = call->workers;
    ag_request *request = &call->exchange.request;
    size_t held = call->bytes.capacity + request->json.out.capacity + request->arena.held + call->credentials.held;
    if (workers->spare_count == MAX_SPARE_CALLS || held > MAX_SPARE) {
        free_call(call);
        return;
    }
    if (!request->json.out.capacity) { /* short replies need only one buffer between them */
        request->json.out = call->bytes;
        call->bytes = (ag_buf){0};
    }
    call->next = workers->spare;
    workers->spare = call;
    workers->spare_count++;
}

ag_workers *ag_workers_new(const ag_api *api, ag_identity *identity, int bell, ag_error *err)
{
    if (!ag_deep_pool_start(err))
        return NULL;
    ag_pool *pool = ag_pool_new((ag_pool_options){"request", AG_MAX(ag_core_count(), MIN_WORKERS)}, err);
    if (!pool)
        return NULL;
    ag_workers *workers = AG_NEW(ag_workers);
    *workers = (ag_workers){api, identity, pool, bell, PTHREAD_MUTEX_INITIALIZER};
    return workers;
}

ag_call *ag_workers_collect(ag_workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    ag_call *calls = workers->first;
    workers->first = NULL;
    for (ag_call *call = calls; call; call = call->next)
        call->is_in_mailbox = false;
    pthread_mutex_unlock(&workers->lock);
    return calls;
}

void ag_workers_stop(ag_workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->is_stopping = true;
    AG_MAP_EACH (entry, &workers->waiting)
        end_wait(entry->value);
    pthread_mutex_unlock(&workers->lock);
    ag_catalog_finish_publishing(workers->api->catalog);
    ag_remote_interrupt();
    ag_catalog_stop(workers->api->catalog);
    ag_pool_wait(workers->pool);
}

void ag_workers_free(ag_workers *workers)
{
    ag_pool_free(workers->pool);
    for (ag_call *call = workers->spare, *next; call; call = next) {
        next = call->next;
        free_call(call);
    }
    ag_map_free(&workers->waiting);
    free(workers);
}
