#include "source/core/buffer_pool.h"

#include <pthread.h>

enum { MIN_SIZE = 1 << 20, MAX_BUFFERS = 4 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ag_buf buffers[MAX_BUFFERS];
static int count;

ag_buf ag_buffer_take(size_t size)
{
    ag_buf buf = {0};
    pthread_mutex_lock(&lock);
    if (size >= MIN_SIZE && count)
        buf = buffers[--count];
    pthread_mutex_unlock(&lock);
    buf.len = 0;
    ag_buf_reserve(&buf, size);
    return buf;
}

void ag_buffer_release(ag_buf *buf)
{
    pthread_mutex_lock(&lock);
    if (buf->len >= MIN_SIZE && count < MAX_BUFFERS) {
        buffers[count++] = *buf;
        *buf = (ag_buf){0};
    }
    pthread_mutex_unlock(&lock);
    ag_buf_free(buf);
}
