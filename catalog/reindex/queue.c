#include "catalog/reindex/queue.h"

#include "base/map.h"

enum { SPARE_RECORDS = 1000 };

/* These two are the format "reindex 1". */
#define KIND_VALUES(X) X(BEGUN, "begun") X(QUEUED, "queued") X(PLANNED, "planned") X(COMMITTED, "committed")
AG_DECLARE_ENUM(reindex_queue_kind, KIND_VALUES);
AG_DEFINE_ENUM(reindex_queue_kind, "LedgerKind", KIND_VALUES);

#define RECORD_FIELDS(X)                         \
    X(kind, "kind", reindex_queue_kind, 0)       \
    X(offset, "offset", i64, 0)                  \
    X(number, "idOrTime", i64, 0)                \
    X(app_id, "id", str, AG_OPTIONAL)            \
    X(attempt_id, "attemptId", str, AG_OPTIONAL) \
    X(is_forced, "forced", flag, 0)
AG_DECLARE(reindex_queue_record, RECORD_FIELDS);
AG_DEFINE(reindex_queue_record, "LedgerRecord", RECORD_FIELDS);

static void begin(ag_reindex_queue *ledger, const ag_reindex_queue_record *record)
{
    ledger->id = record->number;
    ledger->first = ledger->committed = ledger->planned = ledger->latest = record->offset;
    ledger->items.count = 0;
    ag_arena_reset(&ledger->arena);
}

static bool apply(ag_reindex_queue *ledger, const ag_reindex_queue_record *record)
{
    if (record->kind == BEGUN) {
        begin(ledger, record);
        return record->offset >= 0;
    }
    if (record->kind == QUEUED) {
        AG_PUSH(ledger->items, (ag_reindex_queue_item){ag_arena_str(&ledger->arena, record->app_id),
                                                       ag_arena_str(&ledger->arena, record->attempt_id), record->number,
                                                       record->is_forced});
        return record->offset == ledger->latest++;
    }
    *(record->kind == PLANNED ? &ledger->planned : &ledger->committed) = record->offset;
    return ledger->first <= ledger->committed && ledger->committed <= ledger->planned &&
           ledger->planned <= ledger->latest;
}

static bool take_record(void *ledger, size_t number, ag_str bytes)
{
    ag_reindex_queue_record record;
    return ag_value_decode(&ag_reindex_queue_record_type, &record, bytes, NULL) && (record.kind == BEGUN) == !number &&
           apply(ledger, &record);
}

static void add(ag_reindex_queue *ledger, ag_reindex_queue_record record)
{
    if (ledger->journal)
        ag_journal_add_value(ledger->journal, &ag_reindex_queue_record_type, &record);
    else
        apply(ledger, &record);
}

static bool save(ag_reindex_queue *ledger, ag_error *err)
{
    return !ledger->journal || ag_journal_append(ledger->journal, err);
}

bool ag_reindex_queue_open(ag_reindex_queue *ledger, const char *directory, ag_error *err)
{
    *ledger = (ag_reindex_queue){0};
    if (!directory)
        return true;
    ledger->journal = ag_journal_new(
        directory, "reindex",
        (ag_journal_options){"reindex 1", .is_durable = true, .never_waits = true, .visit = take_record, ledger});
    if (!ag_journal_lock(ledger->journal, err))
        return false;
    if (!ag_journal_count(ledger->journal))
        add(ledger, (ag_reindex_queue_record){BEGUN, 0, (int64_t)ag_random()});
    return save(ledger, err);
}

void ag_reindex_queue_close(ag_reindex_queue *ledger)
{
    ag_journal_free(ledger->journal);
    ag_arena_free(&ledger->arena);
    free(ledger->items.items);
}

const ag_reindex_queue_item *ag_reindex_queue_item_at(const ag_reindex_queue *ledger, int64_t offset)
{
    AG_ASSERT(offset >= ledger->committed && offset < ledger->latest);
    return &ledger->items.items[offset - ledger->first];
}

bool ag_reindex_queue_add(ag_reindex_queue *ledger, const ag_reindex_queue_item *items, size_t count, ag_error *err)
{
    int64_t offset = ledger->latest;
    for (size_t i = 0; i < count; i++)
        add(ledger, (ag_reindex_queue_record){QUEUED, offset++, items[i].queued, items[i].app_id, items[i].attempt_id,
                                              items[i].is_forced});
    return save(ledger, err);
}

bool ag_reindex_queue_plan(ag_reindex_queue *ledger, int64_t end, ag_error *err)
{
    add(ledger, (ag_reindex_queue_record){PLANNED, end});
    return save(ledger, err);
}

bool ag_reindex_queue_commit(ag_reindex_queue *ledger, ag_error *err)
{
    if (ledger->journal && ledger->planned == ledger->latest && ag_journal_count(ledger->journal) > SPARE_RECORDS) {
        add(ledger, (ag_reindex_queue_record){BEGUN, ledger->latest, ledger->id});
        return ag_journal_rewrite(ledger->journal, err);
    }
    add(ledger, (ag_reindex_queue_record){COMMITTED, ledger->planned});
    return save(ledger, err);
}
