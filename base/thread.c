#include "base/thread.h"

#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

enum { MAX_THREADS = 512, MAX_IDLE_MILLIS = 5000 };

/* The deepest JSON that we accept takes 13 MiB to parse, and the largest chain of other frames about 0.5 MiB. Frames
 * are several times larger in a build with a sanitizer, or without optimisation. */
#if defined(__OPTIMIZE__) && !defined(AG_SANITIZED)
enum { SMALL_STACK_SIZE = 2 << 20, DEEP_STACK_SIZE = 32 << 20 };
#else
enum { SMALL_STACK_SIZE = 4 << 20, DEEP_STACK_SIZE = 64 << 20 };
#endif

static atomic_size_t stack_counts[AG_DEEP_STACK + 1];
static _Thread_local bool has_small_stack;

size_t ag_stack_size(ag_stack stack)
{
    return stack == AG_DEEP_STACK ? DEEP_STACK_SIZE : SMALL_STACK_SIZE;
}

typedef struct {
    ag_stack stack;
    void *(*run)(void *);
    void *argument;
} thread_task;

static void *run_task(void *argument)
{
    thread_task task = *(thread_task *)argument;
    free(argument);
    has_small_stack = task.stack == AG_SMALL_STACK;
    return task.run(task.argument);
}

bool ag_thread_start(ag_thread *thread, ag_thread_options options, void *(*run)(void *), void *argument, ag_error *err)
{
    *thread = (ag_thread){.stack = options.stack};
    size_t size = ag_stack_size(options.stack);
    /* Stacks that took the last of the address space would make the next allocation fail. */
    if (options.is_optional && (stack_counts[options.stack] + 1) * size > ag_address_limit() / 4)
        return ag_fail(err, AG_UNAVAILABLE, "cannot start the thread \"%s\": the address limit leaves no room for it",
                       options.name);
    thread_task *task = AG_NEW(thread_task);
    *task = (thread_task){options.stack, run, argument};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size);
    int failure = pthread_create(&thread->id, &attributes, run_task, task);
    pthread_attr_destroy(&attributes);
    if (failure) {
        char cause[128];
        free(task);
        return ag_fail(err, AG_UNAVAILABLE, "cannot start the thread \"%s\": %s", options.name,
                       strerror_r(failure, cause, sizeof cause));
    }
    stack_counts[options.stack]++;
    pthread_setname_np(thread->id, options.name);
    return thread->is_started = true;
}

void ag_thread_join(ag_thread *thread)
{
    if (!thread->is_started)
        return;
    pthread_join(thread->id, NULL);
    stack_counts[thread->stack]--;
    thread->is_started = false;
}

typedef struct {
    ag_thread thread;
    pthread_mutex_t *gate;
    pid_t tid;
} test_thread;

static void *wait_at_gate(void *argument)
{
    test_thread *self = argument;
    self->tid = gettid();
    pthread_mutex_lock(self->gate);
    pthread_mutex_unlock(self->gate);
    return NULL;
}

bool ag_threads_are_available(const char *name, int count, ag_error *err)
{
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    test_thread *threads = ag_alloc((size_t)count * sizeof *threads);
    int started = 0;
    pthread_mutex_lock(&gate);
    for (; started < count; started++) {
        threads[started].gate = &gate;
        /* A library's stacks have the default size, which is usually less than this. */
        ag_thread_options options = {name, AG_DEEP_STACK};
        if (!ag_thread_start(&threads[started].thread, options, wait_at_gate, &threads[started], err))
            break;
    }
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++) {
        ag_thread_join(&threads[i].thread);
        while (!tgkill(getpid(), threads[i].tid, 0)) /* The kernel counts a thread for a moment after its join. */
            sched_yield();
    }
    free(threads);
    return started == count;
}

void ag_thread_set_nice(int nice)
{
    int wanted = getpriority(PRIO_PROCESS, (id_t)getpid()) + nice;
    if (wanted > getpriority(PRIO_PROCESS, (id_t)gettid()))
        setpriority(PRIO_PROCESS, (id_t)gettid(), wanted);
}

bool ag_thread_is_background(void)
{
    return getpriority(PRIO_PROCESS, (id_t)gettid()) == AG_BACKGROUND_NICE &&
           getpriority(PRIO_PROCESS, (id_t)getpid()) < AG_BACKGROUND_NICE;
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
    ag_pool_options options;
    pthread_mutex_t lock;
    pthread_cond_t work, drained;
    int queued, running, blocked, pinned;
    job *first, *last;
    bool stopping;
    bool was_refused; /* The last thread that it asked for was refused. */
    AG_VEC(ag_thread) threads;
    ag_thread retired; /* The last thread to end of idleness. The next one joins it. */
};

static _Thread_local ag_pool *own_pool;
static _Thread_local int blocked_depth;

/* Returns false if the calling thread is no longer needed. */
static bool wait_for_work(ag_pool *pool)
{
    int64_t since = ag_monotonic();
    if (pool->threads.count == 1)
        pthread_cond_wait(&pool->work, &pool->lock);
    else
        ag_cond_wait_for(&pool->work, &pool->lock, MAX_IDLE_MILLIS);
    return pool->first || pool->stopping || (int)pool->threads.count <= pool->pinned + 1 ||
           ag_monotonic() - since < MAX_IDLE_MILLIS;
}

/* Takes the calling thread out of the pool, and returns the one that it has to join. */
static ag_thread retire(ag_pool *pool)
{
    ag_thread earlier = pool->retired, *self = pool->threads.items;
    while (!pthread_equal(self->id, pthread_self()))
        self++;
    pool->retired = *self;
    *self = pool->threads.items[--pool->threads.count];
    return earlier;
}

static void *run_worker(void *argument)
{
    ag_pool *pool = own_pool = argument;
    ag_thread earlier = {0};
    ag_thread_set_nice(pool->options.nice);
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        job *next = pool->first;
        if (!next || pool->running >= pool->options.limit) {
            if (wait_for_work(pool))
                continue;
            earlier = retire(pool);
            break;
        }
        pool->first = next->next;
        pool->queued--;
        pool->running++;
        pthread_mutex_unlock(&pool->lock);
        next->run(next->argument);
        free(next);
        pthread_mutex_lock(&pool->lock);
        if (--pool->running + pool->queued + pool->blocked == 0)
            pthread_cond_broadcast(&pool->drained);
    }
    pthread_mutex_unlock(&pool->lock);
    ag_thread_join(&earlier);
    return NULL;
}

static bool add_thread(ag_pool *pool, ag_error *err)
{
    ag_thread thread;
    ag_thread_options options = {pool->options.name, pool->options.stack, .is_optional = pool->threads.count};
    if (!ag_thread_start(&thread, options, run_worker, pool, err))
        return false;
    AG_PUSH(pool->threads, thread);
    return true;
}

/* Adds one thread if there are fewer than `wanted`. Returns whether there are enough then. */
static bool grow(ag_pool *pool, int wanted)
{
    ag_error err;
    if ((int)pool->threads.count < AG_MIN(wanted, MAX_THREADS)) {
        bool has_warned = pool->was_refused;
        pool->was_refused = !add_thread(pool, &err);
        if (pool->was_refused && !has_warned)
            ag_log_message(AG_WARNING, "%s; going on with %zu of them", err.message, pool->threads.count);
    }
    return (int)pool->threads.count >= wanted;
}

/* Finds a thread for a queued job, and releases the lock. */
static void dispatch(ag_pool *pool)
{
    grow(pool, AG_MIN(pool->running + pool->queued, pool->options.limit) + pool->blocked);
    if (pool->queued && pool->running < pool->options.limit)
        pthread_cond_signal(&pool->work);
    pthread_mutex_unlock(&pool->lock);
}

ag_pool *ag_pool_new(ag_pool_options options, ag_error *err)
{
    ag_pool *pool = AG_NEW(ag_pool);
    *pool = (ag_pool){options, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&pool->lock);
    bool has_thread = add_thread(pool, err);
    pthread_mutex_unlock(&pool->lock);
    if (has_thread)
        return pool;
    free(pool);
    return NULL;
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

void ag_pool_block_begin(void)
{
    ag_pool *pool = own_pool;
    if (!pool || blocked_depth++)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->running--;
    pool->blocked++;
    dispatch(pool);
}

void ag_pool_block_end(void)
{
    ag_pool *pool = own_pool;
    if (!pool || --blocked_depth)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->running++;
    pool->blocked--;
    pthread_mutex_unlock(&pool->lock);
}

bool ag_pool_pin(ag_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    bool is_pinned = grow(pool, pool->pinned + 2);
    pool->pinned += is_pinned;
    pthread_mutex_unlock(&pool->lock);
    return is_pinned;
}

void ag_pool_unpin(ag_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->pinned--;
    pthread_mutex_unlock(&pool->lock);
}

void ag_pool_wait(ag_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->queued + pool->running + pool->blocked)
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
        ag_thread_join(thread);
    ag_thread_join(&pool->retired);
    free(pool->threads.items);
    free(pool);
}

static struct {
    pthread_mutex_t lock;
    ag_pool *pool;
} deep = {PTHREAD_MUTEX_INITIALIZER};

bool ag_deep_pool_start(ag_error *err)
{
    enum { MAX_JOBS = 64 }; /* They may wait for the network. */
    pthread_mutex_lock(&deep.lock);
    if (!deep.pool)
        deep.pool = ag_pool_new((ag_pool_options){"parse", MAX_JOBS, .stack = AG_DEEP_STACK}, err);
    bool is_started = deep.pool;
    pthread_mutex_unlock(&deep.lock);
    return is_started;
}

typedef struct {
    void *(*run)(void *);
    void *argument;
    sem_t done;
} deep_job;

static void run_deep_job(void *argument)
{
    deep_job *self = argument;
    self->run(self->argument);
    sem_post(&self->done);
}

bool ag_thread_run_deep(void *(*run)(void *), void *argument, ag_error *err)
{
    if (!has_small_stack) {
        run(argument);
        return true;
    }
    if (!ag_deep_pool_start(err))
        return false;
    deep_job mine = {run, argument};
    sem_init(&mine.done, 0, 0);
    ag_pool_submit(deep.pool, run_deep_job, &mine);
    while (sem_wait(&mine.done))
        continue;
    sem_destroy(&mine.done);
    return true;
}
