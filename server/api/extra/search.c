/* Finds attempts by text, user, time and outcome, from the listing alone. */
#include "base/clock.h"
#include "base/map.h"
#include "catalog/fleet/cost.h"
#include "catalog/fleet/runs.h"
#include "server/core/access.h"
#include "server/core/route.h"

#define SORT_VALUES(X)            \
    X(BY_END_TIME, "endTime")     \
    X(BY_START_TIME, "startTime") \
    X(BY_DURATION, "duration")    \
    X(BY_LOG_SIZE, "logBytes")    \
    X(BY_ID, "id")                \
    X(BY_NAME, "name")            \
    X(BY_USER, "sparkUser")
AG_DECLARE_ENUM(run_sort, SORT_VALUES);
AG_DEFINE_ENUM(run_sort, "RunSort", SORT_VALUES);

#define ORDER_VALUES(X) X(DESCENDING, "desc") X(ASCENDING, "asc")
AG_DECLARE_ENUM(run_order, ORDER_VALUES);
AG_DEFINE_ENUM(run_order, "RunOrder", ORDER_VALUES);

typedef struct {
    ag_str text, team, user, job, id, name, table;
    uint64_t findings;
    ag_map *latest; /* If it is set, it has the latest run of each job, and the others are left out. */
    int64_t from, to, now;
    ag_outcome_context context;
    uint32_t outcomes;
    ag_run_sort sort;
    int direction;
} query;

typedef struct {
    int64_t number;
    const ag_str *text; /* NULL unless the sort is by a text */
    const ag_listed_log *log;
} hit;

typedef AG_VEC(hit) hit_list;

/* The listing has ids and users as the log does. What an answer would mask in them cannot be found. */
static bool is_in_identifier(ag_str identifier, ag_str word)
{
    ag_arena arena = {0};
    bool is_found =
        ag_str_contains_nocase(identifier, word) && ag_str_contains_nocase(ag_mask_message(identifier, &arena), word);
    ag_arena_free(&arena);
    return is_found;
}

static bool has_every_word(const ag_listed_log *log, ag_str words)
{
    for (ag_str word; ag_str_split(&words, ' ', &word);)
        if (word.len && !ag_str_contains_nocase(log->head.name, word) && !is_in_identifier(log->head.app_id, word) &&
            !is_in_identifier(log->head.user, word) && !ag_str_contains_nocase(log->job, word) &&
            !ag_str_contains_nocase(log->ending.cause, word) && !ag_str_contains_nocase(log->summary.cause, word))
            return false;
    return true;
}

/* These filters need no summary. */
static bool is_in_scope(const query *q, const ag_listed_log *log)
{
    return log->head.start_time <= q->to && (!q->job.ptr || ag_str_eq(q->job, log->job)) &&
           (!q->id.ptr || ag_str_eq(q->id, log->head.app_id)) && (!q->name.ptr || ag_str_eq(q->name, log->head.name)) &&
           (!q->team.ptr || ag_str_eq(q->team, ag_team_of(log))) &&
           (!q->user.ptr || ag_str_eq(q->user, log->head.user)) &&
           (ag_run_last_time(log) >= q->from || ag_standing_of(q->context, log).outcome == AG_OUTCOME_RUNNING);
}

static bool matches(const query *q, const ag_listed_log *log)
{
    return (!q->latest || !log->job.ptr || ag_map_get(q->latest, log->job) == log) && has_every_word(log, q->text) &&
           ag_run_has(log, q->findings, q->table) &&
           (!q->outcomes || q->outcomes & 1U << ag_standing_of(q->context, log).outcome);
}

static void find_latest(const query *q, const ag_view *view)
{
    AG_EACH (app, *view) {
        const ag_listed_log *log = (*app)->logs[0];
        ag_map_entry *entry = log->job.ptr && is_in_scope(q, log) ? ag_map_put(q->latest, log->job) : NULL;
        if (entry && (!entry->value || ((const ag_listed_log *)entry->value)->head.start_time < log->head.start_time))
            entry->value = (void *)log;
    }
}

/* A run that is going on has lasted until now, as on its own pages. */
static int64_t duration_of(const query *q, const ag_listed_log *log)
{
    return (ag_clocks_run(log, q->context.abandoned_before) ? AG_MAX(q->now, ag_run_last_time(log))
                                                            : ag_run_last_time(log)) -
           log->head.start_time;
}

static hit hit_of(const query *q, const ag_listed_log *log)
{
    switch (q->sort) {
    case BY_END_TIME:
        return (hit){ag_run_last_time(log), NULL, log};
    case BY_START_TIME:
        return (hit){log->head.start_time, NULL, log};
    case BY_DURATION:
        return (hit){duration_of(q, log), NULL, log};
    case BY_LOG_SIZE:
        return (hit){log->size, NULL, log};
    case BY_ID:
        return (hit){0, &log->head.app_id, log};
    case BY_NAME:
        return (hit){0, &log->head.name, log};
    default:
        return (hit){0, &log->head.user, log};
    }
}

/* No two hits are equal, so pages never overlap. */
static int compare_hits(const void *left, const void *right, void *context)
{
    const hit *a = left, *b = right;
    int order = a->text ? ag_str_compare_naturally(*a->text, *b->text) : AG_COMPARE(a->number, b->number);
    order = order ? order : ag_str_compare(a->log->head.app_id, b->log->head.app_id);
    order = order ? order : ag_str_compare(a->log->head.attempt_id, b->log->head.attempt_id);
    return order * ((const query *)context)->direction;
}

static void keep_best(query *q, hit_list *hits, size_t count)
{
    if (hits->count)
        qsort_r(hits->items, hits->count, sizeof(hit), compare_hits, q);
    hits->count = AG_MIN(hits->count, count);
}

/* Keeps only the first `count`, so that a first page of a large listing costs no sort of it all. */
static ag_search_page find_hits(query *q, const ag_view *view, size_t count, hit_list *hits)
{
    ag_search_page page = {.is_partial = view->is_partial};
    hit worst = {0};
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++) {
            const ag_listed_log *log = (*app)->logs[i];
            if (!is_in_scope(q, log))
                continue;
            bool needs_summary = (q->findings || q->table.ptr) && !log->usage.ptr;
            page.unjudged += needs_summary || (!ag_ending_of(log) && ag_standing_of(q->context, log).is_provisional);
            if (!matches(q, log))
                continue;
            page.total++;
            hit found = hit_of(q, log);
            if (!count || (worst.log && compare_hits(&found, &worst, q) > 0))
                continue;
            AG_PUSH(*hits, found);
            if (hits->count / 2 > count) {
                keep_best(q, hits, count);
                worst = hits->items[count - 1];
            }
        }
    keep_best(q, hits, count);
    return page;
}

static bool answer_search(ag_request *request)
{
    enum { MAX_PAGE_LENGTH = 10000 };
    query q = {.text = ag_param_text(request, "text"),
               .team = ag_param_text(request, "team"),
               .user = ag_param_text(request, "user"),
               .job = ag_param_text(request, "job"),
               .id = ag_param_text(request, "id"),
               .name = ag_param_text(request, "name"),
               .table = ag_param_text(request, "table"),
               .findings = ag_param_number(request, "finding") == AG_NONE
                               ? 0
                               : UINT64_C(1) << ag_param_number(request, "finding"),
               .now = ag_now(),
               .from = ag_param_number(request, "from"),
               .to = ag_or(ag_param_number(request, "to"), INT64_MAX),
               .context = ag_access_outcomes(request),
               .outcomes = ag_param_set(request, "outcome"),
               .sort = (ag_run_sort)ag_param_number(request, "sortBy"),
               .direction = ag_param_number(request, "order") == ASCENDING ? 1 : -1};
    size_t offset = (size_t)ag_param_number(request, "offset"), limit = (size_t)ag_param_number(request, "limit");
    if (limit > MAX_PAGE_LENGTH)
        return ag_fail(&request->err, AG_BAD_REQUEST,
                       "Bad value for parameter \"limit\".  Expected %d at most, got %zu", MAX_PAGE_LENGTH, limit);
    const ag_view *view = ag_access_view_with_kept(request);
    hit_list hits = {0};
    ag_map latest = {0};
    if (ag_param_flag(request, "latest")) {
        q.latest = &latest;
        find_latest(&q, view);
    }
    ag_search_page page = find_hits(&q, view, offset + limit, &hits);
    ag_map_free(&latest);
    const ag_listed_log **logs = AG_ARENA_NEW(&request->arena, const ag_listed_log *, AG_MIN(hits.count, limit));
    for (size_t i = offset; i < hits.count; i++) {
        ag_run run = ag_run_of(q.context, logs[i - offset] = hits.items[i].log, &request->arena);
        run.duration = duration_of(&q, hits.items[i].log);
        AG_APPEND(&request->arena, page.runs, run);
    }
    ag_add_run_figures(view, q.context, logs, page.runs, &request->arena);
    ag_value_print(&ag_search_page_type, &page, &request->json);
    free(hits.items);
    return true;
}

const ag_route ag_search_routes[] = {
    {"search", AG_SCOPE_SERVER, AG_VIEWERS, answer_search, &ag_search_page_type,
     "Attempts with their outcomes: filtered, sorted and paged",
     AG_PARAMS(
         {"text", AG_PARAM_TEXT, NULL, "Words, each of which is in the id, name, job, user or latest failure"},
         {"team", AG_PARAM_TEXT, NULL, "Exactly this team"}, {"user", AG_PARAM_TEXT, NULL, "Exactly this user"},
         {"job", AG_PARAM_TEXT, NULL, "Exactly this job"}, {"id", AG_PARAM_TEXT, NULL, "Exactly this application"},
         {"name", AG_PARAM_TEXT, NULL, "Exactly this name"},
         {"finding", AG_PARAM_CHOICE, NULL, "Only runs with this kind of finding", &ag_finding_kind_type},
         {"table", AG_PARAM_TEXT, NULL, "Only runs that read or wrote exactly this table or path"},
         {"latest", AG_PARAM_FLAG, "false", "Of each job, only its latest run"},
         {"from", AG_PARAM_DATE, NULL, "Only what still ran at this time or later"},
         {"to", AG_PARAM_DATE, NULL, "Only what had started by this time"},
         {"outcome", AG_PARAM_CHOICES, NULL, "Any of these", &ag_outcome_type},
         {"sortBy", AG_PARAM_CHOICE, "endTime", "Without an end, the last event stands for it", &ag_run_sort_type},
         {"order", AG_PARAM_CHOICE, "desc", "The direction of the sort", &ag_run_order_type},
         {"offset", AG_PARAM_COUNT, "0", "How many to pass over"},
         {"limit", AG_PARAM_COUNT, "100", "How many at most, up to 10000"})},
    {0},
};
