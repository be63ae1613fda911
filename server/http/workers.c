#include "server/http/workers.h"

#include <sys/eventfd.h>

#include "base/log.h"
#include "base/map.h"
#include "base/thread.h"
#include "server/core/router.h"
#include "source/remote.h"

/* Finished replies are kept with their buffers, so that an ordinary request allocates none. */
enum { MAX_SPARE_REPLIES = 64, MAX_SPARE_BYTES = 512 << 10 };

/* A few requests that wait for the disk must not hold up all others on a small machine. */
enum { MIN_WORKERS = 4 };

struct ag_workers {
    const ag_api *api;
    ag_identity *identity;
    ag_pool *pool;
    int wake_fd;

    pthread_mutex_t lock;
    ag_http_reply *first, *last; /* The queue for the loop. */
    ag_map waiting;              /* The replies that wait for a client, parked or on a worker, by their addresses. */
    bool is_stopping;

    ag_http_reply *spare; /* Only the loop uses these two. */
    int spare_count;
};

static void queue_for_loop(ag_http_reply *reply)
{
    ag_workers *workers = reply->workers;
    pthread_mutex_lock(&workers->lock);
    bool was_empty = !workers->first;
    if (!reply->is_queued) { /* The end can overtake a part only at a stop. */
        reply->next = NULL;
        *(was_empty ? &workers->first : &workers->last->next) = reply;
        workers->last = reply;
    }
    reply->is_queued = true;
    reply->is_sending = reply->state == AG_REPLY_PART;
    pthread_mutex_unlock(&workers->lock);
    if (was_empty)
        eventfd_write(workers->wake_fd, 1);
}

/* Returns whether the client takes more. If so, the loop is done with reply->bytes. */
static bool wait_for_client(ag_http_reply *reply)
{
    ag_workers *workers = reply->workers;
    pthread_mutex_lock(&workers->lock);
    if (reply->is_sending && !workers->is_stopping) {
        ag_pool_block_begin();
        ag_map_put_id(&workers->waiting, (intptr_t)reply)->value = reply;
        while (reply->is_sending && !workers->is_stopping)
            pthread_cond_wait(&reply->part_is_sent, &workers->lock);
        ag_map_remove(&workers->waiting, ag_map_find_id(&workers->waiting, (intptr_t)reply));
        ag_pool_block_end();
    }
    bool takes_more = !reply->is_sending && !reply->is_client_gone;
    pthread_mutex_unlock(&workers->lock);
    return takes_more;
}

static bool park_if_sending(ag_request *request)
{
    ag_http_reply *reply = (ag_http_reply *)request;
    ag_workers *workers = reply->workers;
    pthread_mutex_lock(&workers->lock);
    bool parks = reply->is_parked = reply->is_sending && !workers->is_stopping;
    if (parks)
        ag_map_put_id(&workers->waiting, (intptr_t)reply)->value = reply;
    pthread_mutex_unlock(&workers->lock);
    return parks;
}

/* A long reply that cannot park keeps its thread for as long as its client likes, so it must leave one for others. */
static bool pin_thread(ag_http_reply *reply)
{
    if (reply->request.writer.step || reply->is_pinned)
        return true;
    reply->is_pinned = ag_pool_pin(reply->workers->pool);
    if (!reply->is_pinned)
        reply->refusal = "The server has too many long replies under way for the threads that it can start.";
    return reply->is_pinned;
}

/* Moves the body into reply->bytes. Unless it is compressed on the way, the two buffers just change places. */
static void pack(ag_http_reply *reply, ag_buf *body, bool is_last)
{
    reply->bytes.len = 0;
    if (reply->accepts_gzip && !reply->gzip && !reply->request.download_name.ptr)
        reply->gzip = ag_gzip_new();
    reply->accepts_gzip = reply->is_gzipped = reply->gzip; /* A reply that begins plain stays so. */
    if (reply->is_gzipped) {
        ag_gzip_add(reply->gzip, ag_buf_str(body), is_last, &reply->bytes);
        body->len = 0;
        return;
    }
    ag_buf empty = reply->bytes;
    reply->bytes = *body;
    *body = empty;
}

static bool send_part(ag_request *request, ag_buf *part)
{
    ag_http_reply *reply = (ag_http_reply *)request;
    if (!wait_for_client(reply))
        return false;
    pack(reply, part, false);
    if (reply->wants_head_only) /* The headers are known, and the length is not worth the work. */
        return false;
    if (!pin_thread(reply))
        return false;
    reply->state = AG_REPLY_PART;
    queue_for_loop(reply);
    return true;
}

static void run(void *argument)
{
    ag_http_reply *reply = argument;
    ag_request *request = &reply->request;
    bool is_answered = !reply->is_identified && ag_identity_run(reply->workers->identity, &reply->auth);
    reply->is_identified = true;
    ag_request_state outcome = is_answered  ? AG_REQUEST_DONE
                               : reply->mcp ? ag_mcp_run(reply->mcp)
                                            : ag_request_run(request);
    if (outcome == AG_REQUEST_PARKED)
        return;
    const ag_error *err = &request->err;
    bool is_our_failure = outcome == AG_REQUEST_BROKEN ? !request->is_unwanted : err->code >= AG_CORRUPT;
    if (is_our_failure) /* The query is left out, since it may hold a token. */
        ag_log_message(AG_ERROR, "%.*s: %s", AG_FMT(ag_path_of(request->target)), err->message);

    bool is_whole = wait_for_client(reply) && outcome == AG_REQUEST_DONE;
    if (reply->is_pinned)
        ag_pool_unpin(reply->workers->pool);
    reply->is_pinned = false;
    if (is_whole)
        pack(reply, &request->json.out, true);
    ag_gzip_free(reply->gzip);
    reply->gzip = NULL;
    reply->state = is_whole ? AG_REPLY_END : AG_REPLY_BROKEN;
    queue_for_loop(reply);
}

static void submit(ag_request *request)
{
    ag_http_reply *reply = (ag_http_reply *)request;
    ag_pool_submit(reply->workers->pool, run, reply);
}

ag_http_reply *ag_http_reply_new(ag_workers *workers, ag_method method, ag_str target)
{
    static const ag_transport transport = {send_part, submit, park_if_sending};
    ag_http_reply *reply = workers->spare;
    if (reply) {
        workers->spare = reply->next;
        workers->spare_count--;
        reply->is_identified = reply->is_described = reply->is_streaming = reply->is_client_gone = false;
        reply->refusal = NULL;
        reply->mcp = NULL;
    } else {
        reply = AG_NEW(ag_http_reply);
        *reply = (ag_http_reply){.workers = workers, .part_is_sent = PTHREAD_COND_INITIALIZER};
    }
    ag_request_begin(&reply->request, workers->api, &transport, method, target);
    reply->auth = (ag_auth_exchange){&reply->request};
    return reply;
}

void ag_http_reply_start(ag_http_reply *reply)
{
    submit(&reply->request);
}

/* Called with the lock. */
static void end_wait(ag_http_reply *reply)
{
    if (reply->is_parked)
        submit(&reply->request);
    else
        pthread_cond_signal(&reply->part_is_sent);
    reply->is_parked = false;
}

void ag_http_reply_part_sent(ag_http_reply *reply, bool is_client_gone)
{
    pthread_mutex_lock(&reply->workers->lock);
    reply->is_sending = false;
    reply->is_client_gone = is_client_gone;
    if (reply->is_parked)
        ag_map_remove(&reply->workers->waiting, ag_map_find_id(&reply->workers->waiting, (intptr_t)reply));
    end_wait(reply);
    pthread_mutex_unlock(&reply->workers->lock);
}

static void free_reply(ag_http_reply *reply)
{
    ag_request_free(&reply->request);
    ag_buf_free(&reply->bytes);
    pthread_cond_destroy(&reply->part_is_sent);
    free(reply);
}

void ag_http_reply_release(ag_http_reply *reply)
{
    ag_workers *workers = reply->workers;
    ag_request *request = &reply->request;
    size_t held = reply->bytes.capacity + request->json.out.capacity + request->arena.held;
    if (workers->spare_count == MAX_SPARE_REPLIES || held > MAX_SPARE_BYTES) {
        free_reply(reply);
        return;
    }
    if (!request->json.out.capacity) { /* Short replies then need only one buffer. */
        request->json.out = reply->bytes;
        reply->bytes = (ag_buf){0};
    }
    reply->next = workers->spare;
    workers->spare = reply;
    workers->spare_count++;
}

ag_workers *ag_workers_new(const ag_api *api, ag_identity *identity, int wake_fd, ag_error *err)
{
    if (!ag_deep_pool_start(err))
        return NULL;
    ag_pool *pool = ag_pool_new((ag_pool_options){"request", AG_MAX(ag_core_count(), MIN_WORKERS)}, err);
    if (!pool)
        return NULL;
    ag_workers *workers = AG_NEW(ag_workers);
    *workers = (ag_workers){api, identity, pool, wake_fd, PTHREAD_MUTEX_INITIALIZER};
    return workers;
}

ag_http_reply *ag_workers_collect(ag_workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    ag_http_reply *replies = workers->first;
    workers->first = NULL;
    for (ag_http_reply *reply = replies; reply; reply = reply->next)
        reply->is_queued = false;
    pthread_mutex_unlock(&workers->lock);
    return replies;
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
    for (ag_http_reply *reply = workers->spare, *next; reply; reply = next) {
        next = reply->next;
        free_reply(reply);
    }
    ag_map_free(&workers->waiting);
    free(workers);
}
