#include "source/core/buffer_pool.h"

#include <pthread.h>

enum { MIN_SIZE = 1 << 20, MAX_SPARES = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ag_buf spares[MAX_SPARES];
static int count;

ag_buf ag_buffer_take(size_t size)
{
    ag_buf buf = {0};
    pthread_mutex_lock(&lock);
    if (size >= MIN_SIZE && count)
        buf = spares[--count];
    pthread_mutex_unlock(&lock);
    buf.len = 0;
    ag_buf_reserve(&buf, size);
    return buf;
}

void ag_buffer_release(ag_buf *buf)
{
    pthread_mutex_lock(&lock);
    if (buf->len >= MIN_SIZE && count < MAX_SPARES) {
        spares[count++] = *buf;
        *buf = (ag_buf){0};
    }
    pthread_mutex_unlock(&lock);
    ag_buf_free(buf);
}
