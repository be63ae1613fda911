/* No index is stored: one scan keeps a small key for each record that passes, and the page's records are read again. */
#include "insight/views/lists.h"

#include "insight/core/attempts.h"

enum { MAX_SORTED_NAME = 100 };

typedef struct {
    int64_t number, id, attempt;
    ag_str name;
    const ag_stage *stage; /* A job's view of a stage differs from the stored record. */
} hit;

typedef struct {
    const ag_app_reader *app;
    const ag_list_query *query;
    ag_text_query sought;
    const ag_stage *stage;
    AG_VEC(hit) hits;
    ag_arena names;
} list_scan;

static int64_t sort_number(const ag_list_query *query, const ag_item *item)
{
    const ag_work *work = &item->work;
    const int64_t numbers[] = {
        [AG_SORT_START] = item->span.start,
        [AG_SORT_DURATION] = item->span.duration,
        [AG_SORT_STATUS] = item->status,
        [AG_SORT_TASKS] = work->tasks.running + work->tasks.succeeded + work->tasks.failed + work->tasks.killed,
        [AG_SORT_FAILED_TASKS] = work->tasks.failed,
        [AG_SORT_TASK_TIME] = work->task_time,
        [AG_SORT_INPUT] = work->input_bytes,
        [AG_SORT_OUTPUT] = work->output_bytes,
        [AG_SORT_SHUFFLE_READ] = work->read_bytes,
        [AG_SORT_SHUFFLE_WRITE] = work->write_bytes,
        [AG_SORT_SPILL] = work->disk_spilled,
    };
    return numbers[query->sort];
}

static bool is_within(ag_span span, ag_range window)
{
    return ag_range_is_open(window) ||
           (span.start != AG_NONE && ag_range_overlaps(window, span.start, span.start + ag_or(span.duration, 0)));
}

static void add_hit(const ag_item_record *record, const ag_item *item, void *context)
{
    list_scan *all = context;
    const ag_list_query *query = all->query;
    if (!ag_set_allows(query->statuses, item->status) || !is_within(item->span, query->window) ||
        !query->passes(record, query->context))
        return;
    if (all->sought.count && item->id != ag_wanted_id(&all->sought, query->kind->match) &&
        !ag_find_text(query->kind->texts_of(all->app, record), &all->sought))
        return;
    ag_str name = query->sort == AG_SORT_NAME ? ag_str_head(item->title, MAX_SORTED_NAME) : AG_NO_STR;
    AG_PUSH(all->hits,
            (hit){sort_number(query, item), item->id, item->attempt, ag_arena_str(&all->names, name), all->stage});
}

static void add_job_stages(list_scan *all)
{
    ag_stage_list attempts = ag_job_attempts(all->app, all->query->job);
    AG_EACH (stage, attempts) {
        ag_item item = ag_stage_items.item_of(all->app, stage);
        all->stage = stage;
        add_hit(&(ag_item_record){.stage = *stage}, &item, all);
    }
}

static int compare_hits(const void *left, const void *right)
{
    const hit *a = left, *b = right;
    int order = a->number != b->number ? AG_COMPARE(a->number, b->number) : ag_str_compare_naturally(a->name, b->name);
    return order ? order : a->id != b->id ? AG_COMPARE(a->id, b->id) : AG_COMPARE(a->attempt, b->attempt);
}

ag_item_page ag_list_items(const ag_app_reader *app, const ag_list_query *query)
{
    const ag_item_kind *kind = query->kind;
    list_scan all = {app, query, ag_text_query_of(query->text)};
    if (query->job)
        add_job_stages(&all);
    else if (all.sought.count)
        ag_items_search(app, kind, &all.sought, add_hit, &all);
    else
        ag_items_visit(app, kind, query->sort == AG_SORT_NAME ? AG_MASKED_TEXTS : AG_NUMBERS_ONLY, add_hit, &all);
    if (query->sort != AG_SORT_ID)
        AG_SORT(all.hits, compare_hits);

    int64_t total = (int64_t)all.hits.count, count = AG_MAX(AG_MIN(total - query->offset, query->length), 0);
    ag_item_page page = {total, {ag_arena_take(app->reader->arena, (size_t)count * kind->summary->size)}};
    for (int64_t place = query->offset; place < query->offset + count; place++) {
        const hit *found = &all.hits.items[query->direction == AG_DESCENDING ? total - 1 - place : place];
        ag_item_record record;
        if (found->stage)
            record.stage = *found->stage;
        else if (!ag_item_read(app, kind, found->id, found->attempt, &record))
            break;
        kind->summarise(app, &record, AG_MAX_EXCERPT,
                        page.summaries.items + page.summaries.count++ * kind->summary->size);
    }
    free(all.hits.items);
    ag_arena_free(&all.names);
    return page;
}
