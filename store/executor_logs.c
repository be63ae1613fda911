#include "store/executor_logs.h"

#include "store/database.h"

#define FILE_NAME "FILE_NAME"
#define FILE_NAMES "LOG_FILES"

/* The NAME of a {{NAME}} at the start, or nothing. */
static ag_str placeholder_at(const char *text)
{
    if (text[0] != '{' || text[1] != '{')
        return AG_NO_STR;
    ag_str name = {text + 2, strspn(text + 2, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-")};
    return name.len && !strncmp(name.ptr + name.len, "}}", 2) ? name : AG_NO_STR;
}

/* Absent if an attribute is missing. */
static ag_str fill(const char *pattern, ag_text_map attributes, ag_str file, ag_arena *arena)
{
    ag_buf url = {0};
    bool is_whole = true;
    for (const char *at = pattern; *at && is_whole;) {
        ag_str name = placeholder_at(at);
        if (!name.ptr) {
            ag_buf_add_char(&url, *at++);
            continue;
        }
        ag_str value = ag_str_is(name, FILE_NAME) ? file : ag_map_value(attributes, ag_arena_str(arena, name).ptr);
        is_whole = value.ptr && !ag_str_is(name, FILE_NAMES);
        ag_buf_add_str(&url, value);
        at += name.len + strlen("{{}}");
    }
    ag_str filled = is_whole ? ag_arena_str(arena, ag_buf_str(&url)) : AG_NO_STR;
    ag_buf_free(&url);
    return filled;
}

ag_text_map ag_logs_of_executor(const ag_reader *reader, const ag_executor *executor, ag_arena *arena)
{
    enum { MAX_FILES = 100 };
    const ag_log_links *links = reader->log_links;
    if (!links || !links->pattern ||
        (!links->applies_to_incomplete && ag_store_meta_of(reader->store)->summary.end_time == AG_NONE))
        return executor->logs;
    bool is_per_file = strstr(links->pattern, "{{" FILE_NAME "}}");
    ag_str files = is_per_file ? ag_map_value(executor->attributes, FILE_NAMES) : AG_STR("log");
    ag_text_map logs = {0};
    for (ag_str file; logs.count < MAX_FILES && ag_str_split(&files, ',', &file);) {
        if (!file.len || ag_map_value(logs, ag_arena_str(arena, file).ptr).ptr)
            continue;
        ag_str url = fill(links->pattern, executor->attributes, file, arena);
        if (url.ptr)
            AG_APPEND(arena, logs, (ag_text_entry){file, ag_mask_text(reader->store->masker, url, arena)});
    }
    return logs.count ? logs : executor->logs;
}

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
    ag_text_map logs = {0};
    if (ag_read_into(reader, AG_EXECUTORS, AG_TEXT_KEY(executor), &record, &scratch))
        logs = ag_logs_of_executor(reader, &record, &scratch);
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
