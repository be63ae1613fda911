#include "base/thread.h"

#include <sched.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { MOST_THREADS = 512 };

pthread_t ag_thread_start(const char *name, void *(*run)(void *), void *argument)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, AG_STACK_SIZE);
    int refused = pthread_create(&thread, &attributes, run, argument);
    AG_ASSERT(!refused);
    pthread_attr_destroy(&attributes);
    pthread_setname_np(thread, name);
    return thread;
}

void ag_thread_be_nice(int nice)
{
    int wanted = getpriority(PRIO_PROCESS, (id_t)getpid()) + nice;
    if (wanted > getpriority(PRIO_PROCESS, (id_t)gettid()))
        setpriority(PRIO_PROCESS, (id_t)gettid(), wanted);
}

int ag_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

void ag_cond_wait_for(pthread_cond_t *cond, pthread_mutex_t *lock, int64_t millis)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    int64_t nanos = until.tv_nsec + millis % 1000 * 1000000;
    until.tv_sec += millis / 1000 + nanos / 1000000000;
    until.tv_nsec = nanos % 1000000000;
    pthread_cond_clockwait(cond, lock, CLOCK_MONOTONIC, &until);
}

typedef struct job {
    struct job *next;
    void (*run)(void *);
    void *argument;
} job;

struct ag_pool {
    pthread_mutex_t lock;
    pthread_cond_t work, drained;
    const char *name;
    int limit, nice;
    int queued, running, aside;
    job *first, *last;
    bool stopping;
    AG_VEC(pthread_t) threads;
};

static _Thread_local ag_pool *own_pool;
static _Thread_local int steps_aside;

static void *serve(void *argument)
{
    ag_pool *pool = own_pool = argument;
    ag_thread_be_nice(pool->nice);
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        job *next = pool->first;
        if (!next || pool->running >= pool->limit) {
            pthread_cond_wait(&pool->work, &pool->lock);
            continue;
        }
        pool->first = next->next;
        pool->queued--;
        pool->running++;
        pthread_mutex_unlock(&pool->lock);
        next->run(next->argument);
        free(next);
        pthread_mutex_lock(&pool->lock);
        if (--pool->running + pool->queued + pool->aside == 0)
            pthread_cond_broadcast(&pool->drained);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Finds a thread for a queued job, and releases the lock. */
static void dispatch(ag_pool *pool)
{
    int wanted = AG_MIN(pool->running + pool->queued, pool->limit) + pool->aside;
    if ((int)pool->threads.count < AG_MIN(wanted, MOST_THREADS))
        AG_PUSH(pool->threads, ag_thread_start(pool->name, serve, pool));
    if (pool->queued && pool->running < pool->limit)
        pthread_cond_signal(&pool->work);
    pthread_mutex_unlock(&pool->lock);
}

ag_pool *ag_pool_new(const char *name, int limit, int nice)
{
    ag_pool *pool = AG_NEW(ag_pool);
    *pool = (ag_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                      .work = PTHREAD_COND_INITIALIZER,
                      .drained = PTHREAD_COND_INITIALIZER,
                      .name = name,
                      .limit = limit,
                      .nice = nice};
    return pool;
}

void ag_pool_submit(ag_pool *pool, void (*run)(void *), void *argument)
{
    job *added = AG_NEW(job);
    *added = (job){NULL, run, argument};
    pthread_mutex_lock(&pool->lock);
    *(pool->first ? &pool->last->next : &pool->first) = added;
    pool->last = added;
    pool->queued++;
    dispatch(pool);
}

void ag_pool_step_aside(void)
{
    ag_pool *pool = own_pool;
    if (!pool || steps_aside++)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->running--;
    pool->aside++;
    dispatch(pool);
}

void ag_pool_step_back(void)
{
    ag_pool *pool = own_pool;
    if (!pool || --steps_aside)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->running++;
    pool->aside--;
    pthread_mutex_unlock(&pool->lock);
}

void ag_pool_wait(ag_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->queued + pool->running + pool->aside)
        pthread_cond_wait(&pool->drained, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void ag_pool_free(ag_pool *pool)
{
    if (!pool)
        return;
    ag_pool_wait(pool);
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work);
    pthread_mutex_unlock(&pool->lock);
    AG_EACH (thread, pool->threads)
        pthread_join(*thread, NULL);
    free(pool->threads.items);
    free(pool);
}
