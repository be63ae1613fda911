#include "server/alerts/judge.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "catalog/fleet/baseline.h"
#include "catalog/fleet/cost.h"
#include "catalog/listing/outcome.h"
#include "insight/compare/trend.h"
#include "insight/text/figures.h"
#include "redact/records.h"
#include "server/core/page_url.h"

enum {
    HEAD_START = 1500,           /* The background work gets this long, since it summarises without keeping a store. */
    PROVISIONAL_AFTER = 10000,   /* Then a failure that the log's tail shows is sent without the summary. */
    GIVE_UP_AFTER = 3600 * 1000, /* Then the run is judged by what is known. */
    RETRY_REPLAY_AFTER = 30000,
    MAX_REPLAYS = 64,
    MAX_REPLAYS_FOR_HISTORY = 4,
    MAX_SEARCHED_RUNS = 64,
    MAX_NAME = 500,
    MAX_CAUSE = 2000,
};

/* ---- summaries ---- */

/* A store that is opened for a lease gets its summary, so the lease is released as soon as it is granted. */
typedef struct {
    ag_lease lease;
    ag_catalog *catalog;
    ag_arena arena;
    _Atomic int64_t ended; /* It is 0 until the lease has its outcome. */
} replay;

static void on_lease_answered(ag_lease *lease)
{
    replay *self = lease->context;
    ag_catalog_release(self->catalog, lease, false);
    self->ended = AG_MAX(ag_monotonic(), 1);
}

static size_t count_running(const ag_judge *judge)
{
    size_t running = 0;
    AG_MAP_EACH (entry, &judge->replays)
        running += !((replay *)entry->value)->ended;
    return running;
}

static bool is_storage_down(const ag_judge *judge, ag_arena *arena)
{
    ag_root_states roots = ag_catalog_roots(judge->catalog, arena);
    AG_EACH (root, roots)
        if (root->is_in_outage)
            return true;
    return false;
}

/* Returns whether the summary may still come. */
static bool ask_for_summary(ag_judge *judge, ag_str app_id, ag_str attempt_id, size_t max_running)
{
    int64_t key = (int64_t)ag_stable_hash(attempt_id, ag_stable_hash(app_id, 0));
    replay *self = ag_map_get_id(&judge->replays, key);
    if (!self && count_running(judge) < max_running) {
        self = ag_map_put_id(&judge->replays, key)->value = AG_NEW(replay);
        self->catalog = judge->catalog;
        self->lease = (ag_lease){ag_arena_str(&self->arena, app_id), ag_arena_str(&self->arena, attempt_id), true,
                                 on_lease_answered, self};
        if (ag_catalog_acquire(judge->catalog, &self->lease))
            on_lease_answered(&self->lease);
    }
    return !self || !self->ended || (self->lease.err.code != AG_NOT_FOUND && self->lease.err.code != AG_CORRUPT);
}

static void forget_replays(ag_judge *judge, int64_t ended_before)
{
    ag_map kept = {0};
    AG_MAP_EACH (entry, &judge->replays) {
        replay *self = entry->value;
        if (self->ended && self->ended < ended_before) {
            ag_arena_free(&self->arena);
            free(self);
        } else {
            ag_map_put_id(&kept, entry->id)->value = self;
        }
    }
    ag_map_free(&judge->replays);
    judge->replays = kept;
}

void ag_judge_forget_old_replays(ag_judge *judge)
{
    forget_replays(judge, ag_monotonic() - RETRY_REPLAY_AFTER);
}

void ag_judge_free(ag_judge *judge)
{
    forget_replays(judge, INT64_MAX);
    ag_map_free(&judge->replays);
}

/* ---- one run ---- */

typedef struct {
    ag_judge *judge;
    ag_outcome_context outcomes;
    int64_t waited;
    ag_arena *arena;
} inquiry;

static bool awaits_summary(const inquiry *q, const ag_listed_log *log, size_t max_running)
{
    if (log->usage.ptr || q->waited >= GIVE_UP_AFTER || ag_log_is_growing(log, q->outcomes.abandoned_before))
        return false;
    return (q->waited < HEAD_START && ag_listing_options(q->outcomes.listing)->summarises) ||
           ask_for_summary(q->judge, log->head.app_id, log->head.attempt_id, max_running);
}

/* Appends the run if it is a good one with a summary. */
static void add_if_good(const inquiry *q, const ag_listed_log *log, ag_trend_run_list *runs)
{
    ag_standing standing = ag_standing_of(q->outcomes, log);
    ag_usage usage;
    if (ag_standing_is_good(&standing) && log->usage.ptr &&
        ag_value_decode(&ag_usage_type, &usage, log->usage, q->arena))
        AG_APPEND(q->arena, *runs, ag_trend_run_of(log, &standing, &usage));
}

/* Gives the run and the good runs of its job that say what is usual, oldest first. False if a summary is awaited. */
static bool read_history(const inquiry *q, const ag_listed_log *log, ag_trend_run_list *runs)
{
    ag_job_runs earlier = ag_earlier_runs(q->outcomes.view, log->job, log->head.start_time);
    size_t awaited = 0;
    add_if_good(q, log, runs);
    for (size_t i = 0; i < AG_MIN(earlier.count, (size_t)MAX_SEARCHED_RUNS); i++) {
        if (runs->count + awaited >= AG_NEIGHBOURS + AG_RECENT_RUNS)
            break;
        if (awaits_summary(q, earlier.items[i]->logs[0], MAX_REPLAYS_FOR_HISTORY))
            awaited++;
        else
            add_if_good(q, earlier.items[i]->logs[0], runs);
    }
    for (size_t i = 0; i < runs->count / 2; i++) {
        ag_trend_run later = runs->items[i];
        runs->items[i] = runs->items[runs->count - 1 - i];
        runs->items[runs->count - 1 - i] = later;
    }
    return !awaited;
}

static ag_str summary_of(const ag_alert *alert, ag_arena *arena)
{
    const ag_standing *standing = &alert->run.standing;
    if (!alert->regression)
        return ag_arena_printf(arena, "The run %s after %s (%s%s).",
                               alert->event == AG_ALERT_FAILED ? "failed" : "was abandoned",
                               ag_figure_text(arena, (double)alert->run.duration, AG_UNIT_MILLIS),
                               ag_confidence_type.names[standing->confidence],
                               standing->is_provisional ? ", by the end of its log alone" : "");
    ag_str text = AG_STR("The run regressed");
    AG_EACH (outlier, alert->regression->outliers)
        text = ag_arena_printf(arena, "%s%s %s %s, usually %s", text.ptr,
                               outlier == alert->regression->outliers.items ? ":" : ";", outlier->label.ptr,
                               ag_figure_text(arena, (double)outlier->value, outlier->unit),
                               ag_figure_text(arena, (double)outlier->usual, outlier->unit));
    if (alert->regression->runs == 1)
        return ag_arena_printf(arena, "%s.", text.ptr);
    return ag_arena_printf(arena, "%s. That makes %" PRId64 " runs in a row.", text.ptr, alert->regression->runs);
}

/* Fills in all but the event and the regression. Texts are cut only after they are masked. */
static ag_judgement describe(const inquiry *q, const ag_feed_item *item, const ag_listed_log *log, ag_alert *alert)
{
    if (!ag_webhook_wants(q->judge->hook, alert->event))
        return alert->event == AG_ALERT_FAILED ? AG_NEVER_AN_ALERT : AG_NO_ALERT_SO_FAR;
    alert->version = AG_ALERT_VERSION;
    alert->id = item->offset;
    alert->found = item->found;
    alert->url = ag_page_url(q->judge->server_url, item->app_id, item->attempt_id,
                             alert->regression ? "compare/" : "diagnosis/", q->arena);
    alert->run = ag_run_of(q->outcomes, log, q->arena);
    alert->run.team = ag_team_of(log);
    alert->run.charge = ag_charge_of(log, q->arena);
    alert->currency = alert->run.charge && alert->run.charge->cost ? ag_currency() : AG_NO_STR;
    alert->summary = summary_of(alert, q->arena);
    ag_value_own(&ag_alert_type, alert, q->arena);
    ag_mask_record(NULL, &ag_alert_type, alert, q->arena);
    ag_str *names[] = {&alert->run.name, &alert->run.job, &alert->run.user, &alert->run.spark_version,
                       &alert->run.team};
    for (size_t i = 0; i < AG_COUNT(names); i++)
        *names[i] = ag_str_cut(*names[i], MAX_NAME);
    alert->run.standing.cause = ag_str_cut(alert->run.standing.cause, MAX_CAUSE);
    if (alert->regression)
        alert->regression->job = alert->run.job;
    return AG_ALERT_IS_DUE;
}

/* Old logs enter the feed too: at a first scan, and whenever somebody adds a directory or moves them in. */
static bool is_history(const inquiry *q, const ag_listed_log *log, int64_t horizon)
{
    int64_t abandoned_before = horizon - ag_listing_options(q->outcomes.listing)->abandon_after;
    ag_liveness then = ag_liveness_of(log, abandoned_before);
    return log->modified < horizon && (then == AG_LOG_COMPLETE || then == AG_LOG_ABANDONED);
}

static ag_judgement judge_run(const inquiry *q, const ag_feed_item *item, const ag_listed_log *log, ag_alert *alert)
{
    bool may_wait = q->waited < GIVE_UP_AFTER;
    if (item->is_abandoned && ag_log_is_complete(log)) /* It has entered the feed again. */
        return AG_NEVER_AN_ALERT;
    /* Another server of this feed may have seen the end of the log first. */
    if (item->is_abandoned ? ag_log_is_growing(log, q->outcomes.abandoned_before) : !ag_log_is_complete(log))
        return may_wait ? AG_NOT_JUDGED_YET : AG_NEVER_AN_ALERT;
    bool lacks_summary = awaits_summary(q, log, MAX_REPLAYS);
    ag_standing standing = ag_standing_of(q->outcomes, log);
    if (standing.outcome == AG_OUTCOME_FAILED || standing.outcome == AG_OUTCOME_ABANDONED) {
        *alert = (ag_alert){.event = standing.outcome == AG_OUTCOME_FAILED ? AG_ALERT_FAILED : AG_ALERT_ABANDONED};
        return lacks_summary && q->waited < PROVISIONAL_AFTER ? AG_NOT_JUDGED_YET : describe(q, item, log, alert);
    }
    /* The outcome too depends on the history: a run that stops far short of its job's others has failed. */
    ag_trend_run_list runs = {0};
    if (!read_history(q, log, &runs) || lacks_summary)
        return AG_NOT_JUDGED_YET;
    *alert = (ag_alert){.event = AG_ALERT_REGRESSED, .regression = AG_ARENA_NEW(q->arena, ag_regression, 1)};
    bool has_regressed = log->usage.ptr && ag_standing_is_good(&standing) &&
                         ag_find_regression(runs, AG_NONE, alert->regression, q->arena);
    return has_regressed ? describe(q, item, log, alert) : AG_NO_ALERT_SO_FAR;
}

ag_judgement ag_judge_item(ag_judge *judge, const ag_feed_item *item, int64_t horizon, int64_t waited, ag_arena *arena,
                           ag_alert *alert)
{
    if (item->found < horizon)
        return AG_NEVER_AN_ALERT;
    ag_listing *listing = ag_catalog_listing(judge->catalog);
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_log *log = ag_listing_attempt(listing, item->app_id, item->attempt_id);
    inquiry q = {judge, ag_outcome_context_of(listing, view), waited, arena};
    ag_judgement judgement = AG_NEVER_AN_ALERT;
    if (log && !is_history(&q, log, horizon) && ag_webhook_covers(judge->hook, log->job, ag_team_of(log)))
        judgement = judge_run(&q, item, log, alert);
    /* The log has been deleted, or only another server has seen it yet. A lease tells which. */
    if (!log && (is_storage_down(judge, arena) ||
                 (waited < GIVE_UP_AFTER && ask_for_summary(judge, item->app_id, item->attempt_id, MAX_REPLAYS))))
        judgement = AG_NOT_JUDGED_YET;
    ag_listing_release(listing, view);
    return judgement;
}

bool ag_judge_has_exit_report(const ag_judge *judge, const ag_feed_item *item)
{
    ag_listing *listing = ag_catalog_listing(judge->catalog);
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_log *log = ag_listing_attempt(listing, item->app_id, item->attempt_id);
    bool has_report = log && ag_listing_report(listing, log);
    ag_listing_release(listing, view);
    return has_report;
}
