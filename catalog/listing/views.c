#include "catalog/listing/views.h"

#include "base/arena.h"

typedef struct {
    pthread_mutex_t lock;
    ag_view view; /* It has no items until it is first asked for. */
    ag_arena arena;
} merged_view;

struct ag_generation {
    ag_view view; /* This comes first, so that a view can be cast to its generation. */
    ag_generation *next;
    size_t readers;
    AG_VEC(void *) garbage; /* The next generation no longer refers to this memory. */
    merged_view with_kept;
};

static ag_generation *new_generation(void)
{
    ag_generation *generation = AG_NEW(ag_generation);
    pthread_mutex_init(&generation->with_kept.lock, NULL);
    return generation;
}

void ag_views_init(ag_views *views, ag_views *kept)
{
    *views = (ag_views){.lock = PTHREAD_MUTEX_INITIALIZER, .kept = kept};
    views->oldest = views->newest = new_generation();
    views->newest->view.is_partial = true;
}

static void free_arrays(ag_views *views, ag_generation *generation)
{
    free(generation->view.items);
    free(generation->view.by_job);
    if (generation->view.kept)
        ag_views_release(views->kept, generation->view.kept);
    generation->view = (ag_view){0};
    ag_arena_free(&generation->with_kept.arena);
    generation->with_kept.arena = (ag_arena){0};
}

static void free_oldest(ag_views *views)
{
    ag_generation *oldest = views->oldest;
    views->oldest = oldest->next;
    AG_EACH (memory, oldest->garbage)
        free(*memory);
    free(oldest->garbage.items);
    free_arrays(views, oldest);
    free(oldest);
}

void ag_views_free(ag_views *views)
{
    while (views->oldest)
        free_oldest(views);
    AG_MAP_EACH (entry, &views->by_id)
        free(entry->value);
    ag_map_free(&views->by_id);
}

/* A generation's array goes with its last reader, but its garbage only after the readers of all before it. */
static void collect(ag_views *views, ag_generation *generation)
{
    if (generation->readers || generation == views->newest)
        return;
    free_arrays(views, generation);
    while (views->oldest != views->newest && !views->oldest->readers)
        free_oldest(views);
}

const ag_view *ag_views_hold(ag_views *views)
{
    pthread_mutex_lock(&views->lock);
    ag_generation *newest = views->newest;
    newest->readers++;
    pthread_mutex_unlock(&views->lock);
    return &newest->view;
}

void ag_views_release(ag_views *views, const ag_view *view)
{
    ag_generation *generation = (ag_generation *)view;
    pthread_mutex_lock(&views->lock);
    generation->readers--;
    collect(views, generation);
    pthread_mutex_unlock(&views->lock);
}

const ag_listed_app *ag_views_find(ag_views *views, ag_str app_id)
{
    pthread_mutex_lock(&views->lock);
    const ag_listed_app *app = ag_map_get(&views->by_id, app_id);
    pthread_mutex_unlock(&views->lock);
    return app;
}

static int compare_attempt_ids(ag_str a, ag_str b)
{
    if (!a.ptr != !b.ptr)
        return a.ptr ? 1 : -1;
    return a.len != b.len ? AG_COMPARE(a.len, b.len) : ag_str_compare(a, b); /* 10 follows 9. */
}

/* A savepoint of a complete log lacks nothing, but one of a running log may have been outgrown. */
static int precedence_of(const ag_listed_log *log)
{
    if (ag_log_is_saved(log))
        return ag_log_is_complete(log) ? 3 : 0;
    return ag_log_is_complete(log) ? 2 : 1;
}

/* Groups logs by attempt, with the one to serve first: by precedence, then the newest, then by path. */
static int compare_precedence(const void *left, const void *right)
{
    const ag_listed_log *a = *(const ag_listed_log *const *)left, *b = *(const ag_listed_log *const *)right;
    int order = compare_attempt_ids(a->head.attempt_id, b->head.attempt_id);
    order = order ? order : AG_COMPARE(precedence_of(b), precedence_of(a));
    order = order ? order : AG_COMPARE(b->modified, a->modified);
    order = order ? order : ag_str_compare(a->path, b->path);
    return order ? order : ag_str_compare(a->inner, b->inner);
}

static int compare_attempts(const void *left, const void *right)
{
    const ag_listed_log *a = *(const ag_listed_log *const *)left, *b = *(const ag_listed_log *const *)right;
    int order = AG_COMPARE(b->head.start_time, a->head.start_time);
    return order ? order : compare_attempt_ids(b->head.attempt_id, a->head.attempt_id);
}

static void arrange_logs(ag_listed_app *app)
{
    qsort(app->logs, app->log_count, sizeof(void *), compare_precedence);
    app->attempt_count = 1;
    for (size_t i = 1; i < app->log_count; i++) {
        const ag_listed_log *log = app->logs[i];
        if (ag_same_attempt_id(log->head.attempt_id, app->logs[app->attempt_count - 1]->head.attempt_id))
            continue;
        app->logs[i] = app->logs[app->attempt_count];
        app->logs[app->attempt_count++] = log;
    }
    qsort(app->logs, app->attempt_count, sizeof(void *), compare_attempts);
    app->id = app->logs[0]->head.app_id;
    app->end_time = ag_log_is_complete(app->logs[0]) ? app->logs[0]->summary.end_time : -1;
}

/* Returns the application after the change, or NULL if it has no log left. The logs of an application that has several
 * are copied into its own allocation, because `is_superseded` depends on the others. */
static ag_listed_app *successor(const ag_listed_app *before, const ag_listed_log *old, const ag_listed_log *new)
{
    size_t kept = (before ? before->log_count : 0) - (old != NULL), count = kept + (new != NULL);
    if (!count)
        return NULL;
    ag_listed_app *app = ag_alloc(sizeof *app + count * (sizeof(void *) + (kept ? sizeof(ag_listed_log) : 0)));
    ag_listed_log *copies = (ag_listed_log *)(app->logs + count);
    for (size_t i = 0; before && kept && i < before->log_count; i++) {
        const ag_listed_log *log = before->logs[i];
        if (!old || log->path.ptr != old->path.ptr || log->inner.ptr != old->inner.ptr)
            app->logs[app->log_count++] = log;
    }
    if (new)
        app->logs[app->log_count++] = new;
    AG_ASSERT(app->log_count == count);
    arrange_logs(app);
    for (size_t i = 0; kept && i < count; i++) {
        copies[i] = *app->logs[i];
        const ag_log_head *own = &copies[i].head, *newest = &copies[0].head;
        copies[i].is_superseded = own->attempt_id.ptr && newest->attempt_id.ptr && newest->start_time > own->start_time;
        app->logs[i] = &copies[i];
    }
    return app;
}

void ag_views_replace(ag_views *views, const ag_listed_log *old, const ag_listed_log *new)
{
    ag_str id = (old ? old : new)->head.app_id;
    ag_listed_app *before = ag_map_get(&views->by_id, id), *after = successor(before, old, new);
    pthread_mutex_lock(&views->lock);
    if (after) {
        ag_map_entry *entry = ag_map_put(&views->by_id, id);
        entry->text = after->id;
        entry->value = after;
    } else
        ag_map_remove(&views->by_id, ag_map_find(&views->by_id, id));
    pthread_mutex_unlock(&views->lock);
    if (after)
        AG_PUSH(views->changed, after);
    if (before) {
        before->is_retired = true;
        if (before->is_in_view)
            AG_PUSH(views->changed, before);
        ag_views_discard(views, before);
    }
    /* A log in progress that leaves its attempt behind has only been given its final name. */
    if (old && (!ag_attempt_of(after, old->head.attempt_id) || (!new && !old->in_progress)))
        views->departures++;
    if (new &&ag_log_is_complete(new))
        views->has_new_complete |= !old || !ag_log_is_complete(old) || old->identity != new->identity;
}

void ag_views_discard(ag_views *views, void *memory)
{
    AG_PUSH(views->garbage, memory);
}

static int compare_apps(const ag_listed_app *a, const ag_listed_app *b)
{
    return a->end_time != b->end_time ? AG_COMPARE(b->end_time, a->end_time) : ag_str_compare(b->id, a->id);
}

/* Any order of the jobs will do, and this one seldom reads their texts. */
static int compare_job_starts(const ag_listed_log *log, ag_str job, int64_t start_time)
{
    int order = AG_COMPARE(log->job.len, job.len);
    order = order || !job.len ? order : memcmp(log->job.ptr, job.ptr, job.len);
    return order ? order : AG_COMPARE(start_time, log->head.start_time);
}

static int compare_by_job(const ag_listed_app *a, const ag_listed_app *b)
{
    int order = compare_job_starts(a->logs[0], b->logs[0]->job, b->logs[0]->head.start_time);
    return order ? order : ag_str_compare(b->id, a->id);
}

/* Returns the place in the index after the job's runs that started at this time or later. */
static size_t place_after(const ag_view *view, size_t low, ag_str job, int64_t start_time)
{
    for (size_t high = view->by_job_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_job_starts(view->by_job[middle]->logs[0], job, start_time) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ag_job_runs ag_earlier_runs(const ag_view *view, ag_str job, int64_t before)
{
    if (!job.len || !view->by_job_count)
        return (ag_job_runs){0};
    size_t first = place_after(view, 0, job, before);
    return (ag_job_runs){view->by_job + first, place_after(view, first, job, INT64_MIN) - first};
}

typedef int app_order(const ag_listed_app *a, const ag_listed_app *b);

static int compare_changes(const void *left, const void *right, void *compare)
{
    const ag_listed_app *a = *(const ag_listed_app *const *)left, *b = *(const ag_listed_app *const *)right;
    int order = (*(app_order **)compare)(a, b);
    return order ? order : AG_COMPARE(b->is_retired, a->is_retired);
}

/* Returns the first place from `low` on whose application does not come before this one. */
static size_t place_of(const ag_listed_app **apps, size_t low, size_t high, const ag_listed_app *app,
                       app_order *compare)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare(apps[middle], app) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t copy_run(const ag_listed_app **to, const ag_listed_app **from, size_t first, size_t end)
{
    if (end > first)
        memcpy(to, from + first, (end - first) * sizeof(void *));
    return end - first;
}

/* Only the changes are sorted; what lies between them is copied in runs. */
static const ag_listed_app **merge_changes(ag_views *views, const ag_listed_app **before, size_t before_count,
                                           app_order *compare)
{
    if (views->changed.count)
        qsort_r(views->changed.items, views->changed.count, sizeof(void *), compare_changes, (void *)&compare);
    const ag_listed_app **after = ag_realloc(NULL, (views->by_id.count + 1) * sizeof(void *));
    size_t next = 0, count = 0;
    AG_EACH (change, views->changed) {
        const ag_listed_app *app = *change;
        if (app->is_retired && !app->is_in_view)
            continue;
        size_t place = place_of(before, next, before_count, app, compare);
        count += copy_run(after + count, before, next, place);
        next = place + app->is_retired;
        if (!app->is_retired)
            after[count++] = app;
    }
    count += copy_run(after + count, before, next, before_count);
    AG_ASSERT(count == views->by_id.count);
    return after;
}

void ag_views_publish(ag_views *views, bool is_partial)
{
    ag_generation *before = views->newest;
    if (views->kept)
        ag_views_publish(views->kept, false);
    bool has_new_kept = views->kept && before->view.kept != &views->kept->newest->view;
    if (!views->changed.count && !views->garbage.count && !views->has_new_reports && !has_new_kept &&
        is_partial == before->view.is_partial)
        return;
    ag_generation *after = new_generation();
    after->view = (ag_view){.version = before->view.version + 1,
                            .complete_version = before->view.complete_version + views->has_new_complete,
                            .departures = views->departures,
                            .is_partial = is_partial,
                            .kept = views->kept ? ag_views_hold(views->kept) : NULL};
    after->view.items = merge_changes(views, before->view.items, before->view.count, compare_apps);
    after->view.by_job = merge_changes(views, before->view.by_job, before->view.count, compare_by_job);
    after->view.count = after->view.by_job_count = views->by_id.count;
    AG_EACH (app, views->changed)
        (*app)->is_in_view = !(*app)->is_retired;
    pthread_mutex_lock(&views->lock);
    before->garbage.items = views->garbage.items;
    before->garbage.count = views->garbage.count;
    before->next = views->newest = after;
    collect(views, before);
    pthread_mutex_unlock(&views->lock);
    free(views->changed.items);
    views->changed = (__typeof__(views->changed)){0};
    views->garbage = (__typeof__(views->garbage)){0};
    views->has_new_complete = views->has_new_reports = false;
}

/* Where a log and a kept summary are of the same attempt, the log stands. */
static const ag_listed_app *with_kept_attempts(const ag_listed_app *live, const ag_listed_app *kept, ag_arena *arena)
{
    ag_listed_app *both =
        ag_arena_alloc(arena, sizeof *both + (live->attempt_count + kept->attempt_count) * sizeof(void *));
    memcpy(both->logs, live->logs, live->attempt_count * sizeof(void *));
    both->log_count = live->attempt_count;
    for (size_t i = 0; i < kept->attempt_count; i++)
        if (!ag_attempt_of(live, kept->logs[i]->head.attempt_id))
            both->logs[both->log_count++] = kept->logs[i];
    arrange_logs(both);
    return both;
}

static int compare_in_order(const void *left, const void *right, void *compare)
{
    return (*(app_order **)compare)(*(const ag_listed_app *const *)left, *(const ag_listed_app *const *)right);
}

typedef struct {
    const ag_listed_app **items;
    size_t count;
} app_list;

/* Merges two sorted lists, without the applications in `replaced`. */
static app_list merge_apps(app_list a, app_list b, const ag_map *replaced, app_order *compare, ag_arena *arena)
{
    AG_ASSERT((a.items || !a.count) && (b.items || !b.count));
    app_list all = {ag_arena_take(arena, (a.count + b.count) * sizeof(void *))};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool takes_a = j >= b.count || (i < a.count && compare(a.items[i], b.items[j]) <= 0);
        const ag_listed_app *app = takes_a ? a.items[i++] : b.items[j++];
        if (!ag_map_find_id(replaced, (intptr_t)app))
            all.items[all.count++] = app;
    }
    return all;
}

static app_list merge_in_order(app_list live, app_list kept, app_list joined, const ag_map *replaced,
                               app_order *compare, ag_arena *arena)
{
    app_list all = merge_apps(live, kept, replaced, compare, arena);
    if (!joined.count)
        return all;
    qsort_r(joined.items, joined.count, sizeof(void *), compare_in_order, (void *)&compare);
    return merge_apps(all, joined, replaced, compare, arena);
}

static ag_view merge_kept(const ag_view *live, ag_arena *arena)
{
    const ag_view *kept = live->kept;
    ag_map by_id = {0}, replaced = {0};
    app_list joined = {0};
    AG_EACH (app, *live)
        ag_map_put(&by_id, (*app)->id)->value = (void *)*app;
    AG_EACH (app, *kept) {
        const ag_listed_app *same = ag_map_get(&by_id, (*app)->id);
        if (!same)
            continue;
        ag_map_put_id(&replaced, (intptr_t)same);
        ag_map_put_id(&replaced, (intptr_t)*app);
        AG_APPEND(arena, joined, with_kept_attempts(same, *app, arena));
    }
    app_list items = merge_in_order((app_list){live->items, live->count}, (app_list){kept->items, kept->count}, joined,
                                    &replaced, compare_apps, arena);
    app_list by_job = merge_in_order((app_list){live->by_job, live->count}, (app_list){kept->by_job, kept->count},
                                     joined, &replaced, compare_by_job, arena);
    ag_map_free(&by_id);
    ag_map_free(&replaced);
    return (ag_view){items.items,      items.count,      live->version, live->complete_version,
                     live->departures, live->is_partial, by_job.items,  by_job.count};
}

const ag_view *ag_view_with_kept(const ag_view *view)
{
    if (!view->kept || !view->kept->count)
        return view;
    merged_view *merged = &((ag_generation *)view)->with_kept;
    pthread_mutex_lock(&merged->lock);
    if (!merged->view.count)
        merged->view = merge_kept(view, &merged->arena);
    pthread_mutex_unlock(&merged->lock);
    return &merged->view;
}
