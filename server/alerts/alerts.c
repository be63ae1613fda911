/* A sender keeps a window of the feed's items in memory, and settles them in any order. Its durable offset follows the
 * start of the window, and each alert that is sent beyond that is noted too. So a crash repeats at most one alert. */
#include "server/alerts/alerts.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/thread.h"
#include "catalog/feed/feed.h"
#include "server/alerts/delivery.h"
#include "server/alerts/judge.h"
#include "server/alerts/position.h"

enum {
    POLL_INTERVAL = 250, /* Times are milliseconds. */
    FIRST_PAUSE = 1000,  /* The pause doubles with each try that fails. */
    MAX_PAUSE = 5 * 60 * 1000,
    REPORT_GRACE = 10 * 60 * 1000,     /* A run stays in the window this long, in case its exit code is reported. */
    LATE_LOG_GRACE = 24 * 3600 * 1000, /* A log may show up this long after it was written, and still be news. */
    HORIZON_STEP = 3600 * 1000,
    MAX_REFUSALS = 8,
    MAX_WINDOW = 10000,
    PAGE_LENGTH = 1000,
};

typedef struct {
    int failures;
    int64_t until;
} back_off;

typedef struct {
    ag_feed_item item;
    char *texts; /* The item's texts point into this. */
    int64_t horizon, read_at;
    enum { UNSETTLED, QUIET, SETTLED, SENT } state;
    back_off refusals;
} entry;

typedef struct {
    ag_alerts *alerts;
    ag_thread thread;
    ag_judge judge;
    ag_position position;
    AG_VEC(entry) window;
    ag_buf read_offset; /* The window ends here. */
    int64_t horizon;    /* It applies to the items that are read next. */
    bool has_scanned, has_problem;
    back_off outage;

    atomic_bool is_sender;
    _Atomic int64_t waiting, delivered, failed_tries, dropped;
} sender;

struct ag_alerts {
    ag_catalog *catalog;
    int64_t started;
    pthread_mutex_t lock;
    pthread_cond_t stopping;
    atomic_bool is_stopping;
    size_t count;
    sender senders[];
};

/* ---- reading the feed ---- */

static void add_entry(sender *self, const ag_feed_item *item)
{
    entry added = {*item, ag_alloc(item->offset.len + item->app_id.len + item->attempt_id.len + 1), self->horizon,
                   ag_monotonic(), ag_position_was_sent(&self->position, item->offset) ? SENT : UNSETTLED};
    ag_str *texts[] = {&added.item.offset, &added.item.app_id, &added.item.attempt_id};
    char *next = added.texts;
    for (size_t i = 0; i < AG_COUNT(texts); i++)
        if (texts[i]->ptr) {
            texts[i]->ptr = memcpy(next, texts[i]->ptr, texts[i]->len);
            next += texts[i]->len;
        }
    AG_PUSH(self->window, added);
}

static void set_read_offset(sender *self, ag_str offset)
{
    self->read_offset.len = 0;
    ag_buf_add_str(&self->read_offset, offset);
}

static void drop_entries(sender *self, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(self->window.items[i].texts);
    self->window.count -= count;
    if (count)
        memmove(self->window.items, self->window.items + count, self->window.count * sizeof(entry));
}

/* The feed has been deleted, and the new one begins with all that is listed. */
static bool begin_again(sender *self, ag_error *err)
{
    ag_log_message(AG_WARNING, "webhook %s starts afresh: %s", self->judge.hook->name, err->message);
    drop_entries(self, self->window.count);
    set_read_offset(self, AG_NO_STR);
    self->horizon = ag_now();
    return ag_position_move(&self->position, AG_NO_STR, self->horizon, (ag_str_list){0}, err);
}

static bool read_feed(sender *self, bool *has_more, ag_arena *arena, ag_error *err)
{
    ag_feed_page page;
    int64_t now = ag_now(), room = AG_MIN(PAGE_LENGTH, MAX_WINDOW - (int64_t)self->window.count);
    ag_str after = self->read_offset.len ? ag_buf_str(&self->read_offset) : AG_NO_STR;
    if (!ag_feed_read(ag_catalog_feed(self->alerts->catalog), after, room, arena, &page, err))
        return err->code == AG_CONFLICT && begin_again(self, err);
    AG_EACH (item, page.items)
        add_entry(self, item);
    set_read_offset(self, page.end);
    bool is_at_end = ag_str_eq(page.end, page.latest);
    if (is_at_end)
        self->horizon = now - LATE_LOG_GRACE;
    *has_more = page.items.count && !is_at_end;
    return true;
}

/* ---- settling items ---- */

static int64_t pause_more(back_off *pause, int64_t at_least)
{
    int64_t longest = AG_MIN((int64_t)FIRST_PAUSE << AG_MIN(pause->failures, 16), MAX_PAUSE);
    int64_t millis = AG_MAX(longest / 2 + (int64_t)(ag_random() % (uint64_t)(longest / 2)), at_least);
    *pause = (back_off){pause->failures + 1, ag_monotonic() + millis};
    return millis;
}

static bool send_alert(sender *self, entry *due, const ag_alert *alert, ag_error *err)
{
    const char *name = self->judge.hook->name;
    ag_error cause;
    int64_t retry_after;
    ag_delivery result = ag_deliver(self->judge.hook, alert, &retry_after, &cause);
    if (result == AG_DELIVERED) {
        self->outage = (back_off){0};
        self->delivered++;
    } else {
        self->failed_tries++;
        /* A message that the receiver will never take must not hold up the others. */
        int64_t pause = pause_more(result == AG_ALERT_REFUSED ? &due->refusals : &self->outage, retry_after);
        if (due->refusals.failures < MAX_REFUSALS) {
            ag_log_message(AG_WARNING, "webhook %s: %s; trying again in %.1f s", name, cause.message,
                           (double)pause / 1000);
            return true;
        }
        ag_log_message(AG_ERROR, "webhook %s: %s; dropping the alert about %.*s", name, cause.message,
                       AG_FMT(alert->run.app_id));
        self->dropped++;
    }
    due->state = SENT;
    return ag_position_mark_sent(&self->position, due->item.offset, err);
}

static bool settle(sender *self, entry *each, ag_arena *arena, ag_error *err)
{
    bool is_reported = each->state == QUIET && ag_judge_has_exit_report(&self->judge, &each->item);
    if ((each->state != UNSETTLED && !is_reported) || ag_monotonic() < each->refusals.until)
        return true;
    ag_alert alert;
    ag_judgement judgement =
        ag_judge_item(&self->judge, &each->item, each->horizon, ag_monotonic() - each->read_at, arena, &alert);
    each->state = judgement == AG_NEVER_AN_ALERT ? SETTLED : judgement == AG_NO_ALERT_SO_FAR ? QUIET : UNSETTLED;
    return judgement != AG_ALERT_IS_DUE || send_alert(self, each, &alert, err);
}

static bool is_finished(const sender *self, const entry *each)
{
    bool may_leave = self->window.count == MAX_WINDOW || ag_monotonic() - each->read_at >= REPORT_GRACE;
    return each->state >= SETTLED || (each->state == QUIET && may_leave);
}

static bool advance(sender *self, ag_arena *arena, ag_error *err)
{
    size_t finished = 0;
    while (finished < self->window.count && is_finished(self, &self->window.items[finished]))
        finished++;
    ag_str offset = ag_arena_str(arena, finished ? self->window.items[finished - 1].item.offset
                                                 : ag_position_offset(&self->position));
    drop_entries(self, finished);
    ag_str_list sent = {0};
    int64_t waiting = 0, horizon = self->window.count ? self->window.items[0].horizon : self->horizon;
    AG_EACH (each, self->window) {
        waiting += each->state == UNSETTLED;
        if (each->state == SENT)
            AG_APPEND(arena, sent, each->item.offset);
    }
    self->waiting = waiting;
    return (!finished && llabs(horizon - self->position.horizon) < HORIZON_STEP) ||
           ag_position_move(&self->position, offset, horizon, sent, err);
}

/* ---- the thread ---- */

static bool take_lock(sender *self, ag_error *err)
{
    if (!ag_position_lock(&self->position, self->alerts->started, err))
        return err->code == AG_CONFLICT;
    set_read_offset(self, ag_position_offset(&self->position));
    self->horizon = self->position.horizon;
    self->is_sender = true;
    return true;
}

/* The horizon must not move before the feed has all that the first scan found. */
static bool has_scanned(sender *self)
{
    ag_listing *listing = ag_catalog_listing(self->alerts->catalog);
    if (self->has_scanned)
        return true;
    const ag_view *view = ag_listing_view(listing);
    self->has_scanned = !view->is_partial;
    ag_listing_release(listing, view);
    if (self->has_scanned)
        ag_feed_update(ag_catalog_feed(self->alerts->catalog));
    return self->has_scanned;
}

static bool take_turn(sender *self, bool *has_more, ag_arena *arena, ag_error *err)
{
    if (!self->is_sender && !take_lock(self, err))
        return false;
    if (!self->is_sender || !has_scanned(self))
        return true;
    bool is_sound = read_feed(self, has_more, arena, err);
    ag_judge_forget_old_replays(&self->judge);
    AG_EACH (each, self->window) {
        if (self->alerts->is_stopping || ag_monotonic() < self->outage.until)
            break;
        is_sound &= settle(self, each, arena, err);
        ag_arena_reset(arena);
    }
    return advance(self, arena, err) && is_sound;
}

static void *run_sender(void *argument)
{
    sender *self = argument;
    ag_alerts *alerts = self->alerts;
    ag_arena arena = {0};
    while (!alerts->is_stopping) {
        ag_error err = {0};
        bool has_more = false, is_sound = take_turn(self, &has_more, &arena, &err);
        if (!is_sound && !self->has_problem)
            ag_log_message(AG_ERROR, "webhook %s: %s", self->judge.hook->name, err.message);
        self->has_problem = !is_sound;
        ag_arena_reset(&arena);
        pthread_mutex_lock(&alerts->lock);
        if (!has_more && !alerts->is_stopping)
            ag_cond_wait_for(&alerts->stopping, &alerts->lock, POLL_INTERVAL);
        pthread_mutex_unlock(&alerts->lock);
    }
    ag_arena_free(&arena);
    return NULL;
}

ag_alerts *ag_alerts_start(ag_catalog *catalog, ag_webhooks hooks, ag_str server_url, ag_error *err)
{
    ag_alerts *alerts = ag_alloc(sizeof *alerts + hooks.count * sizeof(sender));
    *alerts = (ag_alerts){catalog, ag_now(), PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    AG_EACH (hook, hooks) {
        sender *self = &alerts->senders[alerts->count++];
        self->alerts = alerts;
        self->judge = (ag_judge){catalog, hook, server_url};
        ag_position_init(&self->position, ag_listing_options(ag_catalog_listing(catalog)), hook->name);
        if (!ag_thread_start(&self->thread, (ag_thread_options){"webhook"}, run_sender, self, err)) {
            ag_alerts_free(alerts);
            return NULL;
        }
    }
    return alerts;
}

void ag_alerts_free(ag_alerts *alerts)
{
    if (!alerts)
        return;
    pthread_mutex_lock(&alerts->lock);
    alerts->is_stopping = true;
    pthread_cond_broadcast(&alerts->stopping);
    pthread_mutex_unlock(&alerts->lock);
    for (size_t i = 0; i < alerts->count; i++)
        ag_thread_join(&alerts->senders[i].thread);
    ag_catalog_stop(alerts->catalog);
    for (sender *self = alerts->senders; self < alerts->senders + alerts->count; self++) {
        drop_entries(self, self->window.count);
        free(self->window.items);
        ag_buf_free(&self->read_offset);
        ag_position_free(&self->position);
        ag_judge_free(&self->judge);
    }
    free(alerts);
}

bool ag_alerts_stats(const ag_alerts *alerts, size_t index, ag_webhook_stats *stats)
{
    if (!alerts || index >= alerts->count)
        return false;
    const sender *self = &alerts->senders[index];
    *stats = (ag_webhook_stats){self->judge.hook->name, self->is_sender,    self->waiting,
                                self->delivered,        self->failed_tries, self->dropped};
    return true;
}
