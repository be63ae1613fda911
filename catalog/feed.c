#include "catalog/feed.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/map.h"
#include "catalog/journal.h"
#include "catalog/offset.h"

struct ag_feed {
    ag_listing *listing;
    pthread_mutex_t lock;
    ag_journal *journal;
    int64_t id;
    ag_arena arena;
    AG_VEC(ag_str) items; /* encoded, in the arena */
    ag_map attempts;      /* by attempt_key */
    uint64_t listing_version;
    bool is_failing;
};

static int64_t attempt_key(const ag_feed *feed, ag_str app_id, ag_str attempt_id)
{
    uint64_t hash = ag_stable_hash(app_id, (uint64_t)feed->id);
    return (int64_t)(attempt_id.ptr ? ag_stable_hash(attempt_id, hash) : hash);
}

static bool take_record(void *context, size_t number, ag_str record)
{
    ag_feed *feed = context;
    ag_feed_item item;
    if (!number) {
        ag_arena_reset(&feed->arena);
        ag_map_clear(&feed->attempts);
        feed->items.count = 0;
        feed->listing_version = 0;
        return ag_value_decode(&ag_i64_type, &feed->id, record, NULL);
    }
    if (!ag_value_decode(&ag_feed_item_type, &item, record, NULL))
        return false;
    AG_PUSH(feed->items, ag_arena_str(&feed->arena, record));
    ag_map_put_id(&feed->attempts, attempt_key(feed, item.app_id, item.attempt_id));
    return true;
}

ag_feed *ag_feed_new(ag_listing *listing)
{
    ag_feed *feed = AG_NEW(ag_feed);
    *feed = (ag_feed){listing, PTHREAD_MUTEX_INITIALIZER};
    feed->journal = ag_journal_new(ag_listing_options(listing)->data_directory, "feed",
                                   (ag_journal_options){"feed 1", .is_durable = true, .visit = take_record, feed});
    return feed;
}

void ag_feed_free(ag_feed *feed)
{
    if (!feed)
        return;
    ag_journal_free(feed->journal);
    ag_arena_free(&feed->arena);
    ag_map_free(&feed->attempts);
    free(feed->items.items);
    free(feed);
}

static bool lock_journal(ag_feed *feed, ag_error *err)
{
    if (!ag_journal_lock(feed->journal, err))
        return false;
    if (!ag_journal_count(feed->journal))
        ag_journal_add_value(feed->journal, &ag_i64_type, &(int64_t){(int64_t)ag_random()});
    if (ag_journal_append(feed->journal, err))
        return true;
    ag_journal_unlock(feed->journal);
    return false;
}

static bool add_complete(ag_feed *feed, const ag_view *view, ag_error *err)
{
    AG_VEC(const ag_listed_log *) logs = {0};
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++) {
            const ag_listed_log *log = (*app)->logs[i];
            if (ag_log_is_complete(log) &&
                !ag_map_find_id(&feed->attempts, attempt_key(feed, log->head.app_id, log->head.attempt_id)))
                AG_PUSH(logs, log);
        }
    AG_SORT(logs, ag_compare_log_ages);
    ag_feed_item item = {.found = ag_now()};
    AG_EACH (log, logs) {
        item.app_id = (*log)->head.app_id;
        item.attempt_id = (*log)->head.attempt_id;
        ag_journal_add_value(feed->journal, &ag_feed_item_type, &item);
    }
    free(logs.items);
    return ag_journal_append(feed->journal, err);
}

void ag_feed_update(ag_feed *feed)
{
    ag_error err = {0};
    const ag_view *view = ag_listing_view(feed->listing);
    pthread_mutex_lock(&feed->lock);
    if (feed->listing_version != view->complete_version && lock_journal(feed, &err)) {
        if (add_complete(feed, view, &err))
            feed->listing_version = view->complete_version;
        ag_journal_unlock(feed->journal);
    }
    if (err.code && !feed->is_failing)
        ag_say(AG_ERROR, "the feed has stopped: %s", err.message);
    feed->is_failing = err.code;
    pthread_mutex_unlock(&feed->lock);
    ag_listing_release(feed->listing, view);
}

static bool find_offset(const ag_feed *feed, ag_str offset, int64_t *position, ag_error *err)
{
    int64_t id;
    *position = 0;
    if (!offset.ptr)
        return true;
    if (!ag_offset_parse(offset, &id, position))
        return ag_fail(err, AG_BAD_REQUEST, "Bad value for parameter \"after\".  Expected an offset, got \"%.*s\"",
                       AG_FMT(offset));
    if (id != feed->id)
        return ag_fail(err, AG_CONFLICT, "The offset %.*s is of another feed: this one is %016" PRIx64 ".",
                       AG_FMT(offset), (uint64_t)feed->id);
    return *position <= (int64_t)feed->items.count ||
           ag_fail(err, AG_CONFLICT, "The offset %.*s lies past the end of the feed, which has %zu items.",
                   AG_FMT(offset), feed->items.count);
}

static ag_feed_page read_page(const ag_feed *feed, int64_t start, int64_t limit, ag_arena *arena)
{
    int64_t latest = (int64_t)feed->items.count, end = start + AG_MIN(limit, latest - start);
    ag_feed_page page = {ag_offset_format(arena, feed->id, start), ag_offset_format(arena, feed->id, end),
                         ag_offset_format(arena, feed->id, latest)};
    for (int64_t i = start; i < end; i++) {
        ag_feed_item item;
        ag_value_decode(&ag_feed_item_type, &item, ag_arena_str(arena, feed->items.items[i]), NULL);
        item.offset = ag_offset_format(arena, feed->id, i + 1);
        AG_APPEND(arena, page.items, item);
    }
    return page;
}

bool ag_feed_read(ag_feed *feed, ag_str after, int64_t limit, ag_arena *arena, ag_feed_page *page, ag_error *err)
{
    int64_t start;
    pthread_mutex_lock(&feed->lock);
    bool is_open = lock_journal(feed, err);
    ag_journal_unlock(feed->journal);
    bool is_read = is_open && find_offset(feed, after, &start, err);
    if (is_read)
        *page = read_page(feed, start, limit, arena);
    pthread_mutex_unlock(&feed->lock);
    return is_read;
}
