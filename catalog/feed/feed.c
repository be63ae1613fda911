#include "catalog/feed/feed.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/map.h"
#include "catalog/core/journal.h"
#include "catalog/core/offset.h"
#include "catalog/listing/liveness.h"

/* This is the format "origins 1": the first `count` items of the feed `feed` are also those of the feed `id`. */
#define ORIGIN_FIELDS(X) X(feed, "feed", i64, 0) X(id, "id", i64, 0) X(count, "count", i64, 0)
AG_DECLARE(feed_origin, ORIGIN_FIELDS);
AG_DEFINE(feed_origin, "FeedOrigin", ORIGIN_FIELDS);

struct ag_feed {
    ag_listing *listing; /* NULL if it is only read */
    pthread_mutex_t lock;
    ag_journal *journal, *origin_journal, *abandoned_journal;
    AG_VEC(ag_feed_origin) origins; /* oldest first; some may be of a feed that was deleted, or never written */
    int64_t id;
    ag_arena arena;
    AG_VEC(ag_str) items; /* encoded, in the arena */
    ag_map attempts;      /* By attempt_key, this has the index of the attempt's last item. */
    ag_map abandoned;     /* This has the hashes of the encoded items that entered as abandoned. */
    uint64_t listing_version;
    bool is_failing;
    _Atomic int64_t walked; /* So many items were in the feed before some walk of this server began. */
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
        feed->walked = 0;
        return ag_value_decode(&ag_i64_type, &feed->id, record, NULL);
    }
    if (!ag_value_decode(&ag_feed_item_type, &item, record, NULL))
        return false;
    AG_PUSH(feed->items, ag_arena_str(&feed->arena, record));
    ag_map_put_id(&feed->attempts, attempt_key(feed, item.app_id, item.attempt_id))->number = (int64_t)number - 1;
    return true;
}

static bool take_origin(void *context, size_t number, ag_str record)
{
    ag_feed *feed = context;
    ag_feed_origin origin;
    if (!ag_value_decode(&ag_feed_origin_type, &origin, record, NULL))
        return false;
    feed->origins.count = number;
    AG_PUSH(feed->origins, origin);
    return true;
}

static bool take_abandoned(void *context, size_t number, ag_str record)
{
    (void)number;
    ag_map_put_id(&((ag_feed *)context)->abandoned, (int64_t)ag_stable_hash(record, 0));
    return true;
}

static bool entered_abandoned(const ag_feed *feed, size_t index)
{
    return ag_map_find_id(&feed->abandoned, (int64_t)ag_stable_hash(feed->items.items[index], 0));
}

static ag_feed *new_feed(ag_listing *listing, const char *directory)
{
    ag_feed *feed = AG_NEW(ag_feed);
    *feed = (ag_feed){listing, PTHREAD_MUTEX_INITIALIZER};
    feed->journal = ag_journal_new(directory, "feed",
                                   (ag_journal_options){"feed 1", .is_durable = true, .on_record = take_record, feed});
    feed->origin_journal = ag_journal_new(
        directory, "origins", (ag_journal_options){"origins 1", .is_durable = true, .on_record = take_origin, feed});
    feed->abandoned_journal =
        ag_journal_new(directory, "abandoned",
                       (ag_journal_options){"abandoned 1", .is_durable = true, .on_record = take_abandoned, feed});
    return feed;
}

ag_feed *ag_feed_new(ag_listing *listing)
{
    return new_feed(listing, ag_listing_options(listing)->data_directory);
}

void ag_feed_free(ag_feed *feed)
{
    if (!feed)
        return;
    ag_journal_free(feed->journal);
    ag_journal_free(feed->origin_journal);
    ag_journal_free(feed->abandoned_journal);
    ag_map_free(&feed->abandoned);
    free(feed->origins.items);
    ag_arena_free(&feed->arena);
    ag_map_free(&feed->attempts);
    free(feed->items.items);
    free(feed);
}

/* Reads what is new in a journal, and does not make one that is absent. */
static bool read_journal(ag_journal *journal, ag_error *err)
{
    bool is_read = !ag_journal_exists(journal) || ag_journal_lock(journal, err);
    ag_journal_unlock(journal);
    return is_read;
}

static bool write_origins(ag_feed *feed, int64_t id, const ag_feed *earlier, ag_error *err)
{
    if (!ag_journal_lock(feed->origin_journal, err))
        return false;
    AG_EACH (origin, earlier->origins)
        if (origin->feed == earlier->id)
            ag_journal_add_value(feed->origin_journal, &ag_feed_origin_type,
                                 &(ag_feed_origin){id, origin->id, origin->count});
    ag_journal_add_value(feed->origin_journal, &ag_feed_origin_type,
                         &(ag_feed_origin){id, earlier->id, (int64_t)earlier->items.count});
    bool is_written = ag_journal_append(feed->origin_journal, err);
    ag_journal_unlock(feed->origin_journal);
    return is_written;
}

/* The marks are written before their items. After a crash in between, they match no item. */
static bool mark_abandoned(ag_feed *feed, ag_str_list records, ag_error *err)
{
    if (!records.count)
        return true;
    if (!ag_journal_lock(feed->abandoned_journal, err))
        return false;
    AG_EACH (record, records)
        ag_journal_add(feed->abandoned_journal, *record);
    bool is_written = ag_journal_append(feed->abandoned_journal, err);
    ag_journal_unlock(feed->abandoned_journal);
    return is_written;
}

static bool copy_marks(ag_feed *feed, ag_feed *earlier, ag_error *err)
{
    if (!read_journal(earlier->abandoned_journal, err))
        return false;
    ag_str_list records = {0};
    for (size_t i = 0; i < earlier->items.count; i++)
        if (entered_abandoned(earlier, i))
            AG_APPEND(&earlier->arena, records, earlier->items.items[i]);
    return mark_abandoned(feed, records, err);
}

/* The origins go first and the feed is written atomically, so after a crash it is whole or is begun again. */
static bool begin_feed(ag_feed *feed, ag_error *err)
{
    int64_t id = (int64_t)ag_random();
    const char *directory = ag_listing_options(feed->listing)->earlier_data_directory;
    if (!directory) {
        ag_journal_add_value(feed->journal, &ag_i64_type, &id);
        return ag_journal_append(feed->journal, err);
    }
    ag_feed *earlier = new_feed(NULL, directory);
    bool is_begun = read_journal(earlier->journal, err) && read_journal(earlier->origin_journal, err) &&
                    copy_marks(feed, earlier, err) &&
                    (!ag_journal_count(earlier->journal) || write_origins(feed, id, earlier, err));
    if (is_begun) {
        ag_journal_add_value(feed->journal, &ag_i64_type, &id);
        AG_EACH (item, earlier->items)
            ag_journal_add(feed->journal, *item);
        is_begun = ag_journal_rewrite(feed->journal, err);
    }
    ag_feed_free(earlier);
    return is_begun;
}

static bool lock_journal(ag_feed *feed, ag_error *err)
{
    if (!ag_journal_lock(feed->journal, err))
        return false;
    if ((ag_journal_count(feed->journal) || begin_feed(feed, err)) && read_journal(feed->abandoned_journal, err))
        return true;
    ag_journal_unlock(feed->journal);
    return false;
}

typedef AG_VEC(const ag_listed_log *) log_list;

/* Time alone makes a log abandoned, so those are always looked for. Complete ones only come with a new version. */
static log_list find_new(const ag_feed *feed, const ag_view *view)
{
    log_list logs = {0};
    int64_t abandoned_before = ag_abandoned_before(feed->listing);
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++) {
            const ag_listed_log *log = (*app)->logs[i];
            ag_liveness liveness = ag_liveness_of(log, abandoned_before);
            bool is_complete = liveness == AG_LOG_COMPLETE;
            if (is_complete ? feed->listing_version == view->complete_version
                            : liveness != AG_LOG_ABANDONED || log->evidence == AG_NO_EVIDENCE)
                continue;
            const ag_map_entry *last =
                ag_map_find_id(&feed->attempts, attempt_key(feed, log->head.app_id, log->head.attempt_id));
            if (!last || (is_complete && entered_abandoned(feed, (size_t)last->number)))
                AG_PUSH(logs, log);
        }
    return logs;
}

static bool add_items(ag_feed *feed, log_list logs, ag_error *err)
{
    ag_arena arena = {0};
    ag_buf encoded = {0};
    ag_str_list records = {0}, abandoned = {0};
    int64_t now = ag_now();
    AG_SORT(logs, ag_compare_log_ages);
    AG_EACH (log, logs) {
        ag_feed_item item = {.found = now, .app_id = (*log)->head.app_id, .attempt_id = (*log)->head.attempt_id};
        /* The item of a complete log must differ from any that is marked, even within one millisecond. */
        for (bool is_marked = true; is_marked; item.found++) {
            encoded.len = 0;
            ag_value_encode(&ag_feed_item_type, &item, &encoded);
            is_marked = ag_map_find_id(&feed->abandoned, (int64_t)ag_stable_hash(ag_buf_str(&encoded), 0));
        }
        AG_APPEND(&arena, records, ag_arena_str(&arena, ag_buf_str(&encoded)));
        if (!ag_log_is_complete(*log))
            AG_APPEND(&arena, abandoned, records.items[records.count - 1]);
    }
    bool is_added = mark_abandoned(feed, abandoned, err);
    for (size_t i = 0; is_added && i < records.count; i++)
        ag_journal_add(feed->journal, records.items[i]);
    ag_buf_free(&encoded);
    ag_arena_free(&arena);
    return is_added && ag_journal_append(feed->journal, err);
}

void ag_feed_update(ag_feed *feed)
{
    ag_error err = {0};
    const ag_view *view = ag_listing_view(feed->listing);
    pthread_mutex_lock(&feed->lock);
    log_list logs = find_new(feed, view);
    if ((logs.count || feed->listing_version != view->complete_version) && lock_journal(feed, &err)) {
        free(logs.items);
        logs = find_new(feed, view); /* Another server may have added some. */
        add_items(feed, logs, &err);
        ag_journal_unlock(feed->journal);
    }
    if (!err.code)
        feed->listing_version = view->complete_version;
    free(logs.items);
    if (err.code && !feed->is_failing)
        ag_log_message(AG_ERROR, "the feed has stopped: %s", err.message);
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
    AG_EACH (origin, feed->origins)
        if (origin->feed == feed->id && origin->id == id && *position <= origin->count)
            id = feed->id;
    if (id != feed->id)
        return ag_fail(err, AG_CONFLICT, "The offset %.*s is of another feed: this one is %016" PRIx64 ".",
                       AG_FMT(offset), (uint64_t)feed->id);
    return *position <= (int64_t)feed->items.count ||
           ag_fail(err, AG_CONFLICT, "The offset %.*s lies past the end of the feed, which has %zu items.",
                   AG_FMT(offset), feed->items.count);
}

static ag_str offset_at(const ag_feed *feed, int64_t position, ag_arena *arena)
{
    AG_EACH (origin, feed->origins)
        if (origin->feed == feed->id && position <= origin->count)
            return ag_offset_format(arena, origin->id, position);
    return ag_offset_format(arena, feed->id, position);
}

static ag_feed_item item_at(const ag_feed *feed, size_t index, ag_arena *arena)
{
    ag_feed_item item;
    ag_value_decode(&ag_feed_item_type, &item, ag_arena_str(arena, feed->items.items[index]), NULL);
    item.is_abandoned = entered_abandoned(feed, index);
    return item;
}

static ag_feed_page read_page(const ag_feed *feed, int64_t start, int64_t limit, ag_arena *arena)
{
    int64_t latest = (int64_t)feed->items.count, end = start + AG_MIN(limit, latest - start);
    ag_feed_page page = {offset_at(feed, start, arena), offset_at(feed, end, arena), offset_at(feed, latest, arena)};
    for (int64_t i = start; i < end; i++) {
        ag_feed_item item = item_at(feed, (size_t)i, arena);
        item.offset = offset_at(feed, i + 1, arena);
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
    bool is_read = is_open && read_journal(feed->origin_journal, err) && find_offset(feed, after, &start, err);
    if (is_read)
        *page = read_page(feed, start, limit, arena);
    pthread_mutex_unlock(&feed->lock);
    return is_read;
}

static int64_t position_of(ag_str offset)
{
    int64_t position = 0;
    ag_offset_parse(offset, &(int64_t){0}, &position);
    return position;
}

const ag_feed_item *ag_feed_find_unseen(ag_feed *feed, const ag_feed_page *page)
{
    const ag_view *view = ag_listing_view(feed->listing);
    const ag_feed_item *unseen = NULL;
    for (size_t i = (size_t)AG_MAX(feed->walked - position_of(page->start), 0); !unseen && i < page->items.count; i++) {
        const ag_feed_item *item = &page->items.items[i];
        const ag_listed_log *log = ag_listing_attempt(feed->listing, item->app_id, item->attempt_id);
        if (!log || !(item->is_abandoned || ag_log_is_complete(log)))
            unseen = item;
    }
    ag_listing_release(feed->listing, view);
    return unseen;
}

void ag_feed_note_walk(ag_feed *feed, const ag_feed_page *page)
{
    pthread_mutex_lock(&feed->lock);
    feed->walked = AG_MAX(feed->walked, position_of(page->latest));
    pthread_mutex_unlock(&feed->lock);
}

ag_feed_item_list ag_feed_items_in(const char *directory, ag_arena *arena)
{
    ag_feed_item_list items = {0};
    ag_feed *feed = new_feed(NULL, directory);
    if (read_journal(feed->journal, &(ag_error){0}))
        for (size_t i = 0; i < feed->items.count; i++)
            AG_APPEND(arena, items, item_at(feed, i, arena));
    ag_feed_free(feed);
    return items;
}
