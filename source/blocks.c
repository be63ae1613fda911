#include "source/blocks.h"

#include <inttypes.h>
#include <sys/queue.h>

#include "base/map.h"
#include "base/thread.h"
#include "source/backends.h"
#include "source/core/buffer_pool.h"
#include "source/core/connections.h"

enum { MAX_BYTES = 256 << 20, MAX_KEPT_BYTES = 40 << 20, BOOKKEEPING_BYTES = 2048, MAX_FETCHERS = 256 };

struct ag_block {
    char *key, *path, *etag;
    bool may_grow;
    int64_t start, size;

    enum { WANTED, FETCHING, DONE } state;
    pthread_cond_t done;
    int holders;
    bool is_queued; /* A fetcher has it, or will. */
    bool is_shared; /* The block is in `by_key`, and also in `kept` while nobody holds it. */
    TAILQ_ENTRY(ag_block) by_age;

    ag_buf bytes;
    ag_error err;
};

static struct {
    pthread_mutex_t lock;
    ag_map by_key;
    TAILQ_HEAD(, ag_block) kept;
    int64_t kept_bytes;
    _Atomic int64_t bytes;
    ag_pool *fetchers;
} blocks = {PTHREAD_MUTEX_INITIALIZER, .kept = TAILQ_HEAD_INITIALIZER(blocks.kept)};

static void stop_keeping(ag_block *block)
{
    TAILQ_REMOVE(&blocks.kept, block, by_age);
    blocks.kept_bytes -= block->size + BOOKKEEPING_BYTES;
}

static void stop_sharing(ag_block *block)
{
    if (block->is_shared)
        ag_map_remove(&blocks.by_key, ag_map_find(&blocks.by_key, ag_str_of(block->key)));
    block->is_shared = false;
}

static void free_if_unused(ag_block *block)
{
    if (block->is_shared || block->holders || block->is_queued)
        return;
    blocks.bytes -= block->size;
    ag_buffer_release(&block->bytes);
    free(block->key);
    free(block->path);
    free(block->etag);
    free(block);
}

static bool download(ag_block *block, ag_error *err)
{
    ag_object file;
    const ag_backend *backend = ag_backend_of(block->path, &file, err);
    if (!backend)
        return false;
    char *subject = ag_format("cannot read %s", block->path);
    file.subject = subject;
    /* A running application's log gets another ETag with each flush or upload, and keeps the bytes that it had. */
    bool is_pinned = *block->etag && !block->may_grow;
    bool is_read = backend->read(&file, is_pinned ? block->etag : NULL, block->start, block->size, &block->bytes, err);
    if (is_read ? (int64_t)block->bytes.len != block->size : err->code == AG_CONFLICT)
        is_read = ag_fail(err, AG_NOT_FOUND, "%s was replaced while it was being read", block->path);
    free(subject);
    return is_read;
}

/* Gives up the lock meanwhile. A failure goes to those who hold the block now, and the next to ask tries anew. */
static void fetch(ag_block *block)
{
    block->state = FETCHING;
    pthread_mutex_unlock(&blocks.lock);
    ag_error err = {0};
    bool is_read = download(block, &err);
    pthread_mutex_lock(&blocks.lock);
    if (!is_read) {
        block->err = err;
        if (block->is_shared && !block->holders)
            stop_keeping(block);
        stop_sharing(block);
    }
    block->state = DONE;
    pthread_cond_broadcast(&block->done);
}

static void fetch_ahead(void *argument)
{
    ag_block *block = argument;
    pthread_mutex_lock(&blocks.lock);
    if (block->state == WANTED && block->is_shared)
        fetch(block);
    block->is_queued = false;
    free_if_unused(block);
    pthread_mutex_unlock(&blocks.lock);
}

/* Without them, each block is fetched by the thread that reads it. So background work takes one connection a thread. */
static bool has_fetchers(void)
{
    ag_pool_options options = {"fetch", (int)AG_MIN(ag_connections_max(), MAX_FETCHERS)};
    return !ag_thread_is_background() && (blocks.fetchers || (blocks.fetchers = ag_pool_new(options, &(ag_error){0})));
}

ag_block *ag_block_hold(const ag_source_version *version, int64_t start, int64_t end, bool is_ahead)
{
    const char *etag = version->etag ? version->etag : "";
    char *key = ag_format("%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %s\n%s", start, end, version->size,
                          *etag ? 0 : version->modified, etag, version->path);
    pthread_mutex_lock(&blocks.lock);
    ag_block *block = ag_map_get(&blocks.by_key, ag_str_of(key));
    if (block) {
        free(key);
        if (!block->holders)
            stop_keeping(block);
    } else {
        block = AG_NEW(ag_block);
        *block = (ag_block){.key = key,
                            .path = ag_strdup(version->path),
                            .etag = ag_strdup(etag),
                            .may_grow = version->may_grow,
                            .start = start,
                            .size = end - start,
                            .done = PTHREAD_COND_INITIALIZER,
                            .is_shared = true};
        ag_map_put(&blocks.by_key, ag_str_of(key))->value = block;
        blocks.bytes += block->size;
    }
    block->holders++;
    if (is_ahead && block->state == WANTED && !block->is_queued && has_fetchers()) {
        block->is_queued = true;
        ag_pool_submit(blocks.fetchers, fetch_ahead, block);
    }
    pthread_mutex_unlock(&blocks.lock);
    return block;
}

ag_str ag_block_bytes(ag_block *block, ag_error *err)
{
    pthread_mutex_lock(&blocks.lock);
    if (block->state == WANTED)
        fetch(block);
    while (block->state != DONE)
        pthread_cond_wait(&block->done, &blocks.lock);
    pthread_mutex_unlock(&blocks.lock);
    if (!block->err.code)
        return ag_buf_str(&block->bytes);
    *err = block->err;
    return AG_NO_STR;
}

static void keep(ag_block *block)
{
    TAILQ_INSERT_TAIL(&blocks.kept, block, by_age);
    blocks.kept_bytes += block->size + BOOKKEEPING_BYTES;
    while (blocks.kept_bytes > MAX_KEPT_BYTES) {
        ag_block *oldest = TAILQ_FIRST(&blocks.kept);
        stop_keeping(oldest);
        stop_sharing(oldest);
        free_if_unused(oldest);
    }
}

void ag_block_release(ag_block *block, ag_block_use use)
{
    pthread_mutex_lock(&blocks.lock);
    if (!--block->holders && block->is_shared && use == AG_BLOCK_CACHE)
        keep(block);
    else if (!block->holders) {
        stop_sharing(block);
        free_if_unused(block);
    }
    pthread_mutex_unlock(&blocks.lock);
}

bool ag_blocks_have_room(void)
{
    return blocks.bytes < MAX_BYTES;
}

void ag_blocks_end(void)
{
    pthread_mutex_lock(&blocks.lock);
    ag_pool *fetchers = blocks.fetchers;
    blocks.fetchers = NULL;
    pthread_mutex_unlock(&blocks.lock);
    ag_pool_free(fetchers);
}
