#include "source/core/connections.h"

#include <signal.h>

#include "base/clock.h"
#include "base/thread.h"

enum { MAX_POLL = 60 * 1000 };

typedef struct job {
    struct job *next;
    CURL *transfer;
    pthread_cond_t ended;
    bool has_ended;
    CURLcode result;
} job;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t interruption;
    int64_t max;
    bool is_interrupted;
    CURLM *multi;
    ag_thread thread;
    job *first, *last; /* We queue them, because libcurl would count the wait against their time limits. */
    AG_VEC(job *) running;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, AG_DEFAULT_CONNECTIONS};

static void end_transfer(CURL *transfer, CURLcode result)
{
    AG_EACH (running, pool.running) {
        job *ended = *running;
        if (ended->transfer != transfer)
            continue;
        *running = pool.running.items[--pool.running.count];
        curl_multi_remove_handle(pool.multi, transfer);
        ended->result = result;
        ended->has_ended = true;
        pthread_cond_signal(&ended->ended);
        return;
    }
}

static void update_transfers(void)
{
    int left;
    for (CURLMsg *message; (message = curl_multi_info_read(pool.multi, &left));)
        end_transfer(message->easy_handle, message->data.result);
    while (pool.first && ((int64_t)pool.running.count < pool.max || pool.is_interrupted)) {
        job *next = pool.first;
        pool.first = next->next;
        AG_PUSH(pool.running, next);
        if (curl_multi_add_handle(pool.multi, next->transfer))
            end_transfer(next->transfer, CURLE_FAILED_INIT);
    }
    while (pool.is_interrupted && pool.running.count)
        end_transfer(pool.running.items[0]->transfer, CURLE_ABORTED_BY_CALLBACK);
}

/* Runs for as long as the process does. */
static void *drive(void *unused)
{
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, NULL); /* SIGPIPE above all, which TLS libraries let through */
    for (int running;;) {
        curl_multi_perform(pool.multi, &running);
        pthread_mutex_lock(&pool.lock);
        update_transfers();
        pthread_mutex_unlock(&pool.lock);
        curl_multi_poll(pool.multi, NULL, 0, MAX_POLL, NULL);
    }
    return unused;
}

/* Short of descriptors, libcurl makes a handle that cannot be woken, and each transfer would wait for a whole poll. */
static CURLM *new_multi(void)
{
    CURLM *multi = curl_global_init(CURL_GLOBAL_DEFAULT) ? NULL : curl_multi_init();
    if (!multi || curl_multi_wakeup(multi)) {
        curl_multi_cleanup(multi);
        return NULL;
    }
    long max = (long)AG_MIN(pool.max, INT32_MAX);
    curl_multi_setopt(multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, max); /* Idle ones count too. */
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, max);
    return multi;
}

static bool start(ag_error *err)
{
    if (!pool.multi && !(pool.multi = new_multi()))
        return ag_fail(err, AG_UNAVAILABLE, "cannot start libcurl");
    return ag_thread_start(&pool.thread, (ag_thread_options){"connections"}, drive, NULL, err);
}

bool ag_connections_start(ag_error *err)
{
    pthread_mutex_lock(&pool.lock);
    bool is_started = pool.thread.is_started || start(err);
    pthread_mutex_unlock(&pool.lock);
    return is_started;
}

CURL *ag_transfer_new(ag_error *err)
{
    bool is_started = ag_connections_start(err);
    CURL *transfer = is_started ? curl_easy_init() : NULL;
    if (is_started && !transfer)
        ag_fail(err, AG_UNAVAILABLE, "libcurl cannot begin a transfer");
    return transfer;
}

CURLcode ag_transfer_run(CURL *transfer)
{
    job mine = {NULL, transfer, PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&pool.lock);
    *(pool.first ? &pool.last->next : &pool.first) = &mine;
    pool.last = &mine;
    curl_multi_wakeup(pool.multi);
    while (!mine.has_ended)
        pthread_cond_wait(&mine.ended, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    return mine.result;
}

void ag_connections_set_max(int64_t max)
{
    pool.max = max > 0 ? max : AG_DEFAULT_CONNECTIONS;
}

int64_t ag_connections_max(void)
{
    return pool.max;
}

int64_t ag_connections_busy(void)
{
    pthread_mutex_lock(&pool.lock);
    int64_t busy = (int64_t)pool.running.count;
    pthread_mutex_unlock(&pool.lock);
    return busy;
}

void ag_remote_interrupt(void)
{
    pthread_mutex_lock(&pool.lock);
    pool.is_interrupted = true;
    pthread_cond_broadcast(&pool.interruption);
    if (pool.multi)
        curl_multi_wakeup(pool.multi);
    pthread_mutex_unlock(&pool.lock);
}

void ag_remote_resume(void)
{
    pthread_mutex_lock(&pool.lock);
    pool.is_interrupted = false;
    pthread_mutex_unlock(&pool.lock);
}

bool ag_remote_is_interrupted(void)
{
    pthread_mutex_lock(&pool.lock);
    bool is_interrupted = pool.is_interrupted;
    pthread_mutex_unlock(&pool.lock);
    return is_interrupted;
}

void ag_connections_pause(int64_t millis)
{
    int64_t until = ag_monotonic() + millis;
    pthread_mutex_lock(&pool.lock);
    while (!pool.is_interrupted && (millis = until - ag_monotonic()) > 0)
        ag_cond_wait_for(&pool.interruption, &pool.lock, millis);
    pthread_mutex_unlock(&pool.lock);
}
