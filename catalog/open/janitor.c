#include "catalog/open/janitor.h"

#include "base/clock.h"
#include "catalog/cache/evict.h"
#include "catalog/open/slot.h"

enum {
    ROUND_INTERVAL = 500,
    TRIM_INTERVAL = 2000,
    IDLE_MILLIS = 60 * 1000, /* An idle store is then closed, so that other processes can evict it. */
};

typedef AG_VEC(ag_slot *) slot_list;

static bool is_in_use(const ag_slot *slot)
{
    return slot->is_busy || (slot->held && slot->held->refcount > 1);
}

static void detach(ag_stores *stores, const ag_slot *slot)
{
    ag_map_remove(&stores->slots, ag_map_find(&stores->slots, ag_str_of(slot->name.text)));
}

void ag_janitor_close_store(void *own_stores, const char *name)
{
    ag_stores *stores = own_stores;
    pthread_mutex_lock(&stores->lock);
    ag_slot *slot = ag_map_get(&stores->slots, ag_str_of(name));
    if (slot && (is_in_use(slot) || slot->is_following))
        slot = NULL;
    if (slot)
        detach(stores, slot);
    pthread_mutex_unlock(&stores->lock);
    ag_slot_free(slot);
}

static int compare_last_use(const void *a, const void *b)
{
    return AG_COMPARE((*(ag_slot *const *)b)->last_used, (*(ag_slot *const *)a)->last_used);
}

typedef struct {
    int64_t open_stores, live_replays, live_memory;
    bool has_live_replay; /* The one that was used last stays, however large it is. */
} budget;

static bool keep_following(const ag_slot *slot, budget *left)
{
    bool fits = left->live_replays > 0 && (slot->live_memory <= left->live_memory || !left->has_live_replay);
    if (fits)
        *left = (budget){left->open_stores, left->live_replays - 1, left->live_memory - slot->live_memory, true};
    return fits;
}

/* Returns whether the slot is to stay. A log that no longer grows is finished into an ordinary store. */
static bool review(ag_stores *stores, ag_slot *slot, budget *left)
{
    if (slot->is_busy)
        return true;
    const ag_listed_log *log = ag_listing_attempt(stores->listing, slot->log.head.app_id, slot->log.head.attempt_id);
    if (!log || strcmp(ag_store_name_of(log).text, slot->name.text) != 0)
        return false;
    if (slot->is_following && !ag_slot_would_follow(stores, log) && ag_monotonic() >= slot->retry_time) {
        ag_slot_refresh(slot, log);
        return true;
    }
    if (slot->is_following)
        return keep_following(slot, left);
    if (slot->held && slot->last_touched != slot->last_used)
        ag_held_store_touch(slot->held, slot->last_touched = slot->last_used);
    return is_in_use(slot) ||
           (ag_now() - slot->last_used / AG_NANOS_PER_MILLI < IDLE_MILLIS && --left->open_stores >= 0);
}

/* Takes out the slots that are to go, which a lease may outlive: it has its own reference to the store. */
static slot_list choose_slots_to_close(ag_stores *stores)
{
    const ag_catalog_options *options = ag_listing_options(stores->listing);
    budget left = {options->open_stores, options->live_replays, options->live_memory};
    slot_list slots = {0}, closing = {0};
    AG_MAP_EACH (entry, &stores->slots)
        AG_PUSH(slots, entry->value);
    AG_SORT(slots, compare_last_use);
    const ag_view *view = ag_listing_view(stores->listing);
    AG_EACH (slot, slots)
        if (!review(stores, *slot, &left)) {
            detach(stores, *slot);
            AG_PUSH(closing, *slot);
        }
    ag_listing_release(stores->listing, view);
    free(slots.items);
    return closing;
}

static void trim_heap(int64_t *last_trim)
{
    if (ag_monotonic() - *last_trim < TRIM_INTERVAL)
        return;
    ag_trim_heaps();
    *last_trim = ag_monotonic();
}

void *ag_janitor_run(void *own_stores)
{
    ag_stores *stores = own_stores;
    int64_t last_trim = ag_monotonic();
    pthread_mutex_lock(&stores->lock);
    while (!stores->is_stopping) {
        stores->needs_janitor = false;
        slot_list closing = choose_slots_to_close(stores);
        pthread_mutex_unlock(&stores->lock);
        AG_EACH (slot, closing)
            ag_slot_free(*slot);
        free(closing.items);
        ag_store_dir_maintain(stores->store_dir);
        trim_heap(&last_trim);
        pthread_mutex_lock(&stores->lock);
        if (!stores->needs_janitor && !stores->is_stopping)
            ag_cond_wait_for(&stores->wake_janitor, &stores->lock, ROUND_INTERVAL);
    }
    pthread_mutex_unlock(&stores->lock);
    return NULL;
}
