/* The queue of a re-index, with its offsets: a durable journal in the data directory, held by one process at a time.
 * One thread at a time may use it. */
#pragma once

#include "catalog/core/journal.h"

typedef struct {
    ag_str app_id, attempt_id;
    int64_t queued; /* This is the time of queueing. */
    bool is_forced; /* The store is built even if it was current at that time. */
} ag_reindex_queue_item;

/* An offset counts the items before it: committed <= planned <= latest. Callers only read these. */
typedef struct {
    int64_t id;
    int64_t committed; /* all before it are done */
    int64_t planned;   /* the end of the batch that was begun last */
    int64_t latest;

    int64_t first; /* the offset of items[0] */
    AG_VEC(ag_reindex_queue_item) items;
    ag_arena arena;
    ag_journal *journal;
} ag_reindex_queue;

/* Without a directory, it starts empty and keeps nothing. Close it also after a failure. */
bool ag_reindex_queue_open(ag_reindex_queue *queue, const char *directory, ag_error *err);
void ag_reindex_queue_close(ag_reindex_queue *queue);

/* Returns an item that is not committed yet. It lasts until the queue next changes. */
const ag_reindex_queue_item *ag_reindex_queue_item_at(const ag_reindex_queue *queue, int64_t offset);

/* Each of these is on disk when it returns. */
bool ag_reindex_queue_add(ag_reindex_queue *queue, const ag_reindex_queue_item *items, size_t count, ag_error *err);
bool ag_reindex_queue_plan(ag_reindex_queue *queue, int64_t end, ag_error *err);
bool ag_reindex_queue_commit(ag_reindex_queue *queue, ag_error *err);
