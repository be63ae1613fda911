#include "server/core/reply_cache.h"

#include "base/clock.h"

/* A store that is not used is closed after a minute, and its replies can never match again. */
enum { MAX_IDLE_MILLIS = 5 * 60 * 1000 };

bool ag_reply_inputs_have(const ag_reply_inputs *inputs, uint64_t input)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i] == input)
            return true;
    return false;
}

static size_t size_of(ag_str key, ag_str body)
{
    return sizeof(ag_cached_reply) + key.len + body.len;
}

ag_cached_reply *ag_cached_reply_new(const ag_reply_cache *cache, ag_str key, const ag_reply_inputs *inputs,
                                     ag_str body)
{
    if (size_of(key, body) > cache->max_bytes / 2)
        return NULL;
    ag_cached_reply *reply = ag_realloc(NULL, size_of(key, body));
    char *texts = (char *)(reply + 1);
    *reply = (ag_cached_reply){{texts, key.len}, {texts + key.len, body.len}, *inputs, 1, ag_monotonic()};
    memcpy(texts, key.ptr, key.len);
    if (body.len)
        memcpy(texts + key.len, body.ptr, body.len);
    return reply;
}

void ag_cached_reply_release(ag_cached_reply *reply)
{
    if (reply && atomic_fetch_sub(&reply->references, 1) == 1)
        free(reply);
}

static void evict(ag_reply_cache *cache, ag_cached_reply *reply)
{
    ag_map_remove(&cache->by_key, ag_map_find(&cache->by_key, reply->key));
    TAILQ_REMOVE(&cache->by_use, reply, by_use);
    cache->bytes -= size_of(reply->key, reply->body);
    ag_cached_reply_release(reply);
}

static void trim(ag_reply_cache *cache, size_t max_bytes)
{
    for (ag_cached_reply *oldest = TAILQ_FIRST(&cache->by_use), *next;
         oldest && (cache->bytes > max_bytes || ag_monotonic() - oldest->last_used > MAX_IDLE_MILLIS); oldest = next) {
        next = TAILQ_NEXT(oldest, by_use);
        evict(cache, oldest);
    }
}

void ag_reply_cache_put(ag_reply_cache *cache, ag_cached_reply *reply)
{
    ag_cached_reply *old = ag_map_get(&cache->by_key, reply->key);
    if (old)
        evict(cache, old);
    trim(cache, cache->max_bytes - size_of(reply->key, reply->body));
    ag_map_put(&cache->by_key, reply->key)->value = reply;
    TAILQ_INSERT_TAIL(&cache->by_use, reply, by_use);
    cache->bytes += size_of(reply->key, reply->body);
}

ag_cached_reply *ag_reply_cache_find(ag_reply_cache *cache, ag_str key, const ag_reply_inputs *current)
{
    trim(cache, cache->max_bytes);
    ag_cached_reply *reply = ag_map_get(&cache->by_key, key);
    if (!reply)
        return NULL;
    for (size_t i = 0; i < reply->inputs.count; i++)
        if (!ag_reply_inputs_have(current, reply->inputs.items[i]))
            return NULL;
    TAILQ_REMOVE(&cache->by_use, reply, by_use);
    TAILQ_INSERT_TAIL(&cache->by_use, reply, by_use);
    reply->last_used = ag_monotonic();
    reply->references++;
    return reply;
}

void ag_reply_cache_init(ag_reply_cache *cache, size_t max_bytes)
{
    *cache = (ag_reply_cache){.max_bytes = max_bytes};
    TAILQ_INIT(&cache->by_use);
}

void ag_reply_cache_free(ag_reply_cache *cache)
{
    trim(cache, 0);
    ag_map_free(&cache->by_key);
}
