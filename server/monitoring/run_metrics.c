#include "server/monitoring/run_metrics.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/thread.h"
#include "catalog/fleet/cost.h"
#include "catalog/listing/outcome.h"
#include "redact/masker.h"

enum {
    MAX_TEAMS = 20,
    MAX_TEAM_NAME = 64,
    OUTCOMES = sizeof((char[]){AG_OUTCOME_VALUES(AG_AS_CONSTANT)}),
    RECENT = 24 * AG_MILLIS_PER_HOUR,
    POLL_INTERVAL = 500,
    MAX_AGE = 30 * 1000, /* Time alone abandons a run, and ends its being recent. */
    SHARE_OF_TIME = 100, /* Passes take at most one part in this many of the time. */
    NICE = 10,
};

#define OTHER_TEAMS "(other)"

typedef struct {
    double runs[OUTCOMES];
    ag_charge charge;
} totals;

typedef struct {
    ag_str name;
    int64_t runs;
    totals listed, recent;
} team;

typedef AG_VEC(team *) team_list;

struct ag_run_metrics {
    ag_catalog *catalog;
    bool names_teams;
    ag_thread thread;
    ag_arena names;
    ag_map labelled; /* These teams have a label of their own, and keep it, so that no series changes its meaning. */

    pthread_mutex_t lock;
    pthread_cond_t stopping;
    bool is_stopping;
    ag_buf text;
};

/* ---- adding up ---- */

static void add_totals(totals *sum, const totals *more, ag_arena *arena)
{
    for (size_t i = 0; i < OUTCOMES; i++)
        sum->runs[i] += more->runs[i];
    ag_charge_add(&sum->charge, &more->charge, 1, arena);
}

static team *team_named(ag_map *teams, ag_str name, ag_arena *arena)
{
    ag_map_entry *entry = ag_map_put(teams, name);
    if (!entry->value)
        *(team *)(entry->value = AG_ARENA_NEW(arena, team, 1)) = (team){name};
    return entry->value;
}

static ag_map sum_by_team(const ag_run_metrics *self, const ag_view *view, ag_arena *arena)
{
    ag_outcome_context outcomes = ag_outcome_context_of(ag_catalog_listing(self->catalog), view);
    ag_map teams = {0};
    ag_arena scratch = {0};
    int64_t recent_from = ag_now() - RECENT;
    team_named(&teams, AG_STR(""), arena);
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++) {
            const ag_listed_log *log = (*app)->logs[i];
            const ag_charge *charge = ag_charge_of(log, &scratch);
            totals run = {.charge = charge ? *charge : (ag_charge){0}};
            ag_outcome outcome = ag_standing_of(outcomes, log).outcome;
            run.runs[outcome] = 1;
            team *its =
                team_named(&teams, ag_str_or(self->names_teams ? ag_team_of(log) : AG_NO_STR, AG_STR("")), arena);
            its->runs++;
            add_totals(&its->listed, &run, arena);
            if (outcome == AG_OUTCOME_RUNNING || ag_run_last_time(log) >= recent_from)
                add_totals(&its->recent, &run, arena);
            ag_arena_reset(&scratch);
        }
    ag_arena_free(&scratch);
    return teams;
}

static int compare_sizes(const void *left, const void *right)
{
    const team *a = *(team *const *)left, *b = *(team *const *)right;
    return a->runs != b->runs ? AG_COMPARE(b->runs, a->runs) : ag_str_compare(a->name, b->name);
}

/* Such a name needs no escaping, and two of them never make the same label. */
static bool is_fit_for_label(ag_str name, ag_arena *arena)
{
    for (size_t i = 0; i < name.len; i++)
        if (ag_is_one_of(name.ptr[i], "\"\\") || (unsigned char)name.ptr[i] < ' ')
            return false;
    ag_buf copy = {0};
    bool is_fit = name.len <= MAX_TEAM_NAME && ag_buf_add_utf8(&copy, name) && !ag_str_is(name, OTHER_TEAMS) &&
                  ag_str_eq(ag_mask_identifier(NULL, name, arena), name);
    ag_buf_free(&copy);
    return is_fit;
}

/* The largest teams get the labels that are still free, and the rest share one. */
static team_list bound_teams(ag_run_metrics *self, const ag_map *teams, ag_arena *arena)
{
    team_list all = {0};
    AG_MAP_EACH (entry, teams)
        AG_PUSH(all, entry->value);
    AG_SORT(all, compare_sizes);
    team *other = NULL;
    size_t kept = 0;
    AG_EACH (each, all) {
        team *one = *each;
        if (one->name.len && self->labelled.count < MAX_TEAMS && !ag_map_find(&self->labelled, one->name) &&
            is_fit_for_label(one->name, arena))
            ag_map_put(&self->labelled, ag_arena_str(&self->names, one->name));
        if (!one->name.len || ag_map_find(&self->labelled, one->name)) {
            all.items[kept++] = one;
        } else if (!other) {
            other = all.items[kept++] = one;
            other->name = AG_STR(OTHER_TEAMS);
        } else {
            add_totals(&other->listed, &one->listed, arena);
            add_totals(&other->recent, &one->recent, arena);
        }
    }
    all.count = kept;
    return all;
}

/* ---- the text ---- */

static void put_families(ag_buf *out, team_list teams, bool is_recent)
{
    static const char *const families[][2] = {
        {"runs", "Attempts by outcome"},
        {"core_hours", "Core-hours held by summarised attempts"},
        {"memory_gib_hours", "GiB-hours of memory held by summarised attempts"},
        {"gpu_hours", "GPU-hours held by summarised attempts"},
        {"cost", "The cost of summarised attempts, at the operator's prices"},
    };
    const char *prefix = is_recent ? "afterglow_recent_" : "afterglow_listed_";
    for (size_t family = 0; family < AG_COUNT(families); family++) {
        const char *name = families[family][0];
        ag_buf_printf(out, "# HELP %s%s %s, %s.\n# TYPE %s%s gauge\n", prefix, name, families[family][1],
                      is_recent ? "in the last 24 hours" : "in the whole listing", prefix, name);
        AG_EACH (each, teams) {
            const totals *sums = is_recent ? &(*each)->recent : &(*each)->listed;
            const double *values[AG_COUNT(families)] = {NULL, &sums->charge.core_hours, &sums->charge.memory_hours,
                                                        &sums->charge.gpu_hours, sums->charge.cost};
            for (size_t i = 0; !family && i < OUTCOMES; i++)
                ag_buf_printf(out, "%s%s{team=\"%.*s\",outcome=\"%s\"} %.0f\n", prefix, name, AG_FMT((*each)->name),
                              ag_outcome_type.names[i], sums->runs[i]);
            if (values[family])
                ag_buf_printf(out, "%s%s{team=\"%.*s\"} %.15g\n", prefix, name, AG_FMT((*each)->name), *values[family]);
        }
    }
}

static void renew(ag_run_metrics *self, const ag_view *view)
{
    ag_arena arena = {0};
    ag_buf text = {0};
    ag_map teams = sum_by_team(self, view, &arena);
    team_list bounded = bound_teams(self, &teams, &arena);
    put_families(&text, bounded, false);
    put_families(&text, bounded, true);
    pthread_mutex_lock(&self->lock);
    ag_buf old = self->text;
    self->text = text;
    pthread_mutex_unlock(&self->lock);
    ag_buf_free(&old);
    free(bounded.items);
    ag_map_free(&teams);
    ag_arena_free(&arena);
}

/* ---- the thread ---- */

static bool pause_unless_stopping(ag_run_metrics *self, int64_t millis)
{
    pthread_mutex_lock(&self->lock);
    if (!self->is_stopping)
        ag_cond_wait_for(&self->stopping, &self->lock, millis);
    bool goes_on = !self->is_stopping;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *keep_fresh(void *argument)
{
    ag_run_metrics *self = argument;
    ag_listing *listing = ag_catalog_listing(self->catalog);
    ag_thread_set_nice(NICE);
    uint64_t version = 0;
    int64_t stale_at = 0, start;
    do {
        const ag_view *view = ag_listing_view(listing);
        start = ag_monotonic();
        if (!view->is_partial && (view->version != version || start >= stale_at)) {
            renew(self, view);
            version = view->version;
            stale_at = start + MAX_AGE;
        }
        ag_listing_release(listing, view);
    } while (pause_unless_stopping(self, AG_MIN(POLL_INTERVAL + (ag_monotonic() - start) * SHARE_OF_TIME, MAX_AGE)));
    return NULL;
}

ag_run_metrics *ag_run_metrics_start(ag_catalog *catalog, bool names_teams, ag_error *err)
{
    ag_run_metrics *self = AG_NEW(ag_run_metrics);
    *self = (ag_run_metrics){catalog, names_teams, .lock = PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    if (ag_thread_start(&self->thread, (ag_thread_options){"metrics"}, keep_fresh, self, err))
        return self;
    free(self);
    return NULL;
}

void ag_run_metrics_free(ag_run_metrics *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_stopping = true;
    pthread_cond_signal(&self->stopping);
    pthread_mutex_unlock(&self->lock);
    ag_thread_join(&self->thread);
    ag_map_free(&self->labelled);
    ag_arena_free(&self->names);
    ag_buf_free(&self->text);
    free(self);
}

void ag_run_metrics_print(ag_run_metrics *self, ag_buf *out)
{
    pthread_mutex_lock(&self->lock);
    ag_buf_add_str(out, ag_buf_str(&self->text));
    pthread_mutex_unlock(&self->lock);
}
