#include "source/core/keyring.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/log.h"

enum {
    MARGIN = 5 * 60 * 1000,      /* Keys are renewed this long before their end, or half way if they last less. */
    REREAD_INTERVAL = 60 * 1000, /* Keys without an expiry are reread, as their file may be replaced. */
    RETRY_INTERVAL = 10 * 1000,
    MIN_INTERVAL = 500,
};

struct ag_keyring {
    ag_credential_finder *find;
    const void *context;
    const ag_client_request *defaults;
    const char *owner;
    pthread_mutex_t lock;
    pthread_cond_t renewed;
    bool is_renewing, has_keys;
    ag_arena arena;
    ag_credentials keys;
    ag_error failure; /* This is set if the last renewal failed. */
    int64_t last_renewal, next_renewal;
};

ag_keyring *ag_keyring_new(ag_credential_finder *find, const void *context, const ag_client_request *defaults,
                           const char *owner)
{
    ag_keyring *ring = AG_NEW(ag_keyring);
    *ring = (ag_keyring){find, context, defaults, owner, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return ring;
}

static bool has_good_keys(const ag_keyring *ring)
{
    return ring->has_keys && (!ring->keys.expires || ag_now() < ring->keys.expires);
}

int64_t ag_keys_renewal_wait(int64_t left, bool has_failed)
{
    int64_t wait = has_failed ? AG_MIN(left / 2, RETRY_INTERVAL) : AG_MAX(left / 2, left - MARGIN);
    return AG_MAX(wait, MIN_INTERVAL);
}

static int64_t time_to_next_renewal(const ag_keyring *ring)
{
    if (!has_good_keys(ring))
        return MIN_INTERVAL;
    if (!ring->keys.expires)
        return REREAD_INTERVAL;
    return ag_keys_renewal_wait(ring->keys.expires - ag_now(), ring->failure.code);
}

/* Gives up the lock meanwhile. */
static void renew(ag_keyring *ring)
{
    bool can_go_on = has_good_keys(ring);
    ring->is_renewing = true;
    pthread_mutex_unlock(&ring->lock);
    ag_arena arena = {0};
    ag_credentials keys = {0};
    ag_error err = {0};
    bool is_found = ring->find(ring->context, &(ag_credential_search){ring->defaults, can_go_on, &arena}, &keys, &err);
    pthread_mutex_lock(&ring->lock);
    if (is_found && keys.absence && !keys.id && ring->keys.expires) /* A metadata service that was there has failed. */
        is_found = ag_fail(&err, AG_IO, "%s", keys.absence);
    ag_arena_free(is_found ? &ring->arena : &arena);
    if (is_found) {
        ring->arena = arena;
        ring->keys = keys;
        ring->has_keys = true;
    } else if (can_go_on && !ring->failure.code)
        ag_log_message(AG_WARNING, "the keys for %s are not renewed yet: %s", ring->owner, err.message);
    ring->failure = is_found ? (ag_error){0} : err;
    ring->last_renewal = ag_now();
    ring->next_renewal = ring->last_renewal + time_to_next_renewal(ring);
    ring->is_renewing = false;
    pthread_cond_broadcast(&ring->renewed);
}

static const char *copy(ag_arena *arena, const char *text)
{
    return ag_arena_str(arena, ag_str_of(text)).ptr;
}

bool ag_keyring_keys(ag_keyring *ring, ag_arena *arena, ag_credentials *keys, ag_error *err)
{
    pthread_mutex_lock(&ring->lock);
    while (ring->is_renewing && !has_good_keys(ring))
        pthread_cond_wait(&ring->renewed, &ring->lock);
    if (!ring->is_renewing && ag_now() >= ring->next_renewal)
        renew(ring);
    bool has_keys = !ring->failure.code || has_good_keys(ring);
    const ag_credentials *kept = &ring->keys;
    if (has_keys)
        *keys = (ag_credentials){
            copy(arena, kept->id), copy(arena, kept->secret), copy(arena, kept->token), copy(arena, kept->origin),
            kept->expires,         copy(arena, kept->absence)};
    else
        *err = ring->failure;
    pthread_mutex_unlock(&ring->lock);
    return has_keys;
}

static bool are_same(const ag_credentials *a, const ag_credentials *b)
{
    return ag_str_is(ag_str_of(a->id), b->id) && ag_str_is(ag_str_of(a->secret), b->secret) &&
           ag_str_is(ag_str_of(a->token), b->token);
}

bool ag_keyring_replace(ag_keyring *ring, const ag_credentials *refused)
{
    pthread_mutex_lock(&ring->lock);
    while (ring->is_renewing)
        pthread_cond_wait(&ring->renewed, &ring->lock);
    if (are_same(&ring->keys, refused) && ag_now() >= ring->last_renewal + MIN_INTERVAL)
        renew(ring);
    bool has_others = !are_same(&ring->keys, refused);
    pthread_mutex_unlock(&ring->lock);
    return has_others;
}
