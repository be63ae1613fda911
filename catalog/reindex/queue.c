#include "catalog/reindex/queue.h"

#include "base/map.h"

enum { SPARE_RECORDS = 1000 };

/* These two are the format "reindex 1". */
#define KIND_VALUES(X) X(BEGUN, "begun") X(QUEUED, "queued") X(PLANNED, "planned") X(COMMITTED, "committed")
AG_DECLARE_ENUM(reindex_queue_kind, KIND_VALUES);
AG_DEFINE_ENUM(reindex_queue_kind, "QueueKind", KIND_VALUES);

#define RECORD_FIELDS(X)                         \
    X(kind, "kind", reindex_queue_kind, 0)       \
    X(offset, "offset", i64, 0)                  \
    X(number, "idOrTime", i64, 0)                \
    X(app_id, "id", str, AG_OPTIONAL)            \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(is_forced, "forced", flag, 0)
AG_DECLARE(reindex_queue_record, RECORD_FIELDS);
AG_DEFINE(reindex_queue_record, "QueueRecord", RECORD_FIELDS);

static void begin(ag_reindex_queue *queue, const ag_reindex_queue_record *record)
{
    queue->id = record->number;
    queue->first = queue->committed = queue->planned = queue->latest = record->offset;
    queue->items.count = 0;
    ag_arena_reset(&queue->arena);
}

static bool apply(ag_reindex_queue *queue, const ag_reindex_queue_record *record)
{
    if (record->kind == BEGUN) {
        begin(queue, record);
        return record->offset >= 0;
    }
    if (record->kind == QUEUED) {
        AG_PUSH(queue->items, (ag_reindex_queue_item){ag_arena_str(&queue->arena, record->app_id),
                                                      ag_arena_str(&queue->arena, record->attempt_id), record->number,
                                                      record->is_forced});
        return record->offset == queue->latest++;
    }
    *(record->kind == PLANNED ? &queue->planned : &queue->committed) = record->offset;
    return queue->first <= queue->committed && queue->committed <= queue->planned && queue->planned <= queue->latest;
}

static bool take_record(void *queue, size_t number, ag_str bytes)
{
    ag_reindex_queue_record record;
    return ag_value_decode(&ag_reindex_queue_record_type, &record, bytes, NULL) && (record.kind == BEGUN) == !number &&
           apply(queue, &record);
}

static void add(ag_reindex_queue *queue, ag_reindex_queue_record record)
{
    if (queue->journal)
        ag_journal_add_value(queue->journal, &ag_reindex_queue_record_type, &record);
    else
        apply(queue, &record);
}

static bool save(ag_reindex_queue *queue, ag_error *err)
{
    return !queue->journal || ag_journal_append(queue->journal, err);
}

bool ag_reindex_queue_open(ag_reindex_queue *queue, const char *directory, ag_error *err)
{
    *queue = (ag_reindex_queue){0};
    if (!directory)
        return true;
    queue->journal = ag_journal_new(
        directory, "reindex",
        (ag_journal_options){"reindex 1", .is_durable = true, .never_waits = true, .on_record = take_record, queue});
    if (!ag_journal_lock(queue->journal, err))
        return false;
    if (!ag_journal_count(queue->journal))
        add(queue, (ag_reindex_queue_record){BEGUN, 0, (int64_t)ag_random()});
    return save(queue, err);
}

void ag_reindex_queue_close(ag_reindex_queue *queue)
{
    ag_journal_free(queue->journal);
    ag_arena_free(&queue->arena);
    free(queue->items.items);
}

const ag_reindex_queue_item *ag_reindex_queue_item_at(const ag_reindex_queue *queue, int64_t offset)
{
    AG_ASSERT(offset >= queue->committed && offset < queue->latest);
    return &queue->items.items[offset - queue->first];
}

bool ag_reindex_queue_add(ag_reindex_queue *queue, const ag_reindex_queue_item *items, size_t count, ag_error *err)
{
    int64_t offset = queue->latest;
    for (size_t i = 0; i < count; i++)
        add(queue, (ag_reindex_queue_record){QUEUED, offset++, items[i].queued, items[i].app_id, items[i].attempt_id,
                                             items[i].is_forced});
    return save(queue, err);
}

bool ag_reindex_queue_plan(ag_reindex_queue *queue, int64_t end, ag_error *err)
{
    add(queue, (ag_reindex_queue_record){PLANNED, end});
    return save(queue, err);
}

bool ag_reindex_queue_commit(ag_reindex_queue *queue, ag_error *err)
{
    if (queue->journal && queue->planned == queue->latest && ag_journal_count(queue->journal) > SPARE_RECORDS) {
        add(queue, (ag_reindex_queue_record){BEGUN, queue->latest, queue->id});
        return ag_journal_rewrite(queue->journal, err);
    }
    add(queue, (ag_reindex_queue_record){COMMITTED, queue->planned});
    return save(queue, err);
}
