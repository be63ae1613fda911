/* Threads, and a pool of them that starts each on demand. */
#pragma once

#include <pthread.h>

#include "base/alloc.h"

/* The stack is large enough for the deepest JSON that we accept; only what is used takes memory. */
pthread_t ag_thread_start(const char *name, void *(*run)(void *), void *argument);

/* Raises the calling thread's nice value to at least `nice` above the process's. Its later threads inherit that. */
void ag_thread_be_nice(int nice);

enum { AG_STACK_SIZE = 64 << 20 };

int ag_core_count(void);

/* Waits until signalled, or for `millis` at most. */
void ag_cond_wait_for(pthread_cond_t *cond, pthread_mutex_t *lock, int64_t millis);

typedef struct ag_pool ag_pool;

/* Runs jobs in order of arrival, at most `limit` at once. */
ag_pool *ag_pool_new(const char *name, int limit, int nice);
void ag_pool_submit(ag_pool *pool, void (*run)(void *), void *argument);
void ag_pool_wait(ag_pool *pool); /* until no job is queued or running */
void ag_pool_free(ag_pool *pool); /* waits first; accepts NULL */

/* A job brackets a long wait with these, so that it does not count against its pool's limit meanwhile. They may nest,
 * and do nothing on a thread of no pool. */
void ag_pool_step_aside(void);
void ag_pool_step_back(void);
