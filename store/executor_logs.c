#include "store/executor_logs.h"

#include "schemas/executor.h"
#include "store/database.h"

ag_text_map ag_executor_logs(ag_reader *reader, ag_str executor)
{
    ag_store *store = reader->store;
    pthread_mutex_lock(&store->lock);
    const ag_text_map *known = ag_map_get(&store->executor_logs, executor);
    pthread_mutex_unlock(&store->lock);
    if (known)
        return *known;

    ag_arena scratch = {0};
    ag_executor record;
    ag_text_map logs =
        ag_read_into(reader, AG_EXECUTORS, AG_TEXT_KEY(executor), &record, &scratch) ? record.logs : (ag_text_map){0};
    pthread_mutex_lock(&store->lock);
    ag_value_own(&ag_text_map_type, &logs, &store->arena);
    if (!reader->err.code) {
        ag_text_map *kept = AG_ARENA_NEW(&store->arena, ag_text_map, 1);
        *kept = logs;
        ag_map_put(&store->executor_logs, ag_arena_str(&store->arena, executor))->value = kept;
    }
    pthread_mutex_unlock(&store->lock);
    ag_arena_free(&scratch);
    return logs;
}
