/* Threads, and a pool of them that grows on demand. The system may refuse a thread at any time. */
#pragma once

#include <pthread.h>

#include "base/error.h"

/* Only what is used of a stack takes memory, but all of it takes address space. */
typedef enum {
    AG_SMALL_STACK,
    AG_DEEP_STACK, /* Parsing and folding recurse as deep as the JSON of an event nests. */
} ag_stack;

size_t ag_stack_size(ag_stack stack);

typedef struct {
    const char *name;
    ag_stack stack;
    bool is_optional; /* An optional thread is refused once its kind takes a quarter of the address limit. */
} ag_thread_options;

typedef struct {
    pthread_t id;
    ag_stack stack;
    bool is_started;
} ag_thread;

/* Fails with AG_UNAVAILABLE. */
bool ag_thread_start(ag_thread *thread, ag_thread_options options, void *(*run)(void *), void *argument, ag_error *err)
    __attribute__((warn_unused_result));
void ag_thread_join(ag_thread *thread); /* The thread need not have started. */

/* Calls `run` on a deep stack: the caller's if that is one, or else in a pool that lasts as long as the process.
 * It fails only if that pool cannot start, so a server starts it ahead. */
bool ag_thread_run_deep(void *(*run)(void *), void *argument, ag_error *err);
bool ag_deep_pool_start(ag_error *err);

/* Whether `count` more threads can be had now. Ask this before calling a library that aborts if they cannot. */
bool ag_threads_are_available(const char *name, int count, ag_error *err);

/* Raises the calling thread's nice value to at least `nice` above the process's. Its later threads inherit that. */
void ag_thread_set_nice(int nice);

enum { AG_BACKGROUND_NICE = 19 };
bool ag_thread_is_background(void); /* Such a thread must not start one that requests will depend on. */

int ag_core_count(void);

/* Waits until signalled, or for `millis` at most. */
void ag_cond_wait_for(pthread_cond_t *cond, pthread_mutex_t *lock, int64_t millis);

typedef struct ag_pool ag_pool;

typedef struct {
    const char *name;
    int limit, nice;
    ag_stack stack;
} ag_pool_options;

/* Runs jobs in order of arrival, at most `limit` at once. It starts one thread now, and returns NULL if it cannot. So
 * every job gets its turn, even if all further threads are refused. Those end when they have been idle for a while. */
ag_pool *ag_pool_new(ag_pool_options options, ag_error *err);
void ag_pool_submit(ag_pool *pool, void (*run)(void *), void *argument);
void ag_pool_wait(ag_pool *pool); /* It returns when no job is queued or running. */
void ag_pool_free(ag_pool *pool); /* It waits for the jobs first, and accepts NULL. */

/* A job calls these around a long wait, so that it does not count against its pool's limit meanwhile. They may nest,
 * and do nothing on a thread of no pool. */
void ag_pool_block_begin(void);
void ag_pool_block_end(void);

/* A job calls these around a wait that only a client can end. Pinning fails unless the pool has, or can start, a
 * thread for the other jobs besides all that are pinned. */
bool ag_pool_pin(ag_pool *pool);
void ag_pool_unpin(ag_pool *pool);
