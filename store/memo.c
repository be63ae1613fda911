#include "store/memo.h"

#include "store/database.h"

/* No lock is held meanwhile, since a background thread of low priority would keep requests waiting. */
static ag_memo_entry compute_apart(ag_reader *reader, ag_memo_function *compute)
{
    ag_memo_entry entry = {(uintptr_t)compute};
    ag_arena *own = reader->arena;
    reader->arena = &entry.arena;
    entry.result = compute(reader);
    reader->arena = own;
    return entry;
}

static const void *find(const ag_store *store, ag_memo_function *compute)
{
    AG_EACH (entry, store->memos)
        if (entry->function == (uintptr_t)compute)
            return entry->result;
    return NULL;
}

const void *ag_memo(ag_reader *reader, ag_memo_function *compute)
{
    ag_store *store = reader->store;
    pthread_mutex_lock(&store->lock);
    const void *result = find(store, compute);
    pthread_mutex_unlock(&store->lock);
    if (result)
        return result;

    ag_memo_entry entry = compute_apart(reader, compute);
    pthread_mutex_lock(&store->lock);
    result = find(store, compute);
    if (!result && !reader->err.code) {
        AG_PUSH(store->memos, entry);
        result = entry.result;
    } else
        ag_arena_free(&entry.arena);
    pthread_mutex_unlock(&store->lock);
    return result;
}
