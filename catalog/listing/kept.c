#include "catalog/listing/kept.h"

#include <zstd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/map.h"
#include "catalog/core/directories.h"
#include "redact/records.h"
#include "schemas/reading.h"
#include "source/source.h"

#define HEADING "afterglow summary 1\n"
#define SUFFIX ".summary"
#define KEPT_INNER "/kept" /* No member of a zip is listed under such a name. */
#define TOTALS "totals"

enum { MAX_JSON_BYTES = 64 << 20, RECENT_MILLIS = 2000 };

static const struct {
    const char *name;
    const ag_type *type;
    ag_detail_table first, last;
} tables[] = {
    {"findings", &ag_finding_row_type, AG_FINDING_ROWS, AG_FINDING_ROWS},
    {"errors", &ag_error_row_type, AG_ERROR_ROWS, AG_ERROR_ROWS},
    {"tables", &ag_table_row_type, AG_TABLE_ROWS, AG_TABLE_ROWS},
    {"hosts", &ag_host_row_type, AG_HOST_ROWS, AG_HOST_ROWS},
    {"settings", &ag_setting_row_type, AG_SETTING_ROWS, AG_DETAIL_TABLE_COUNT - 1},
};

bool ag_log_is_kept(const ag_listed_log *log)
{
    return ag_str_is(log->inner, KEPT_INNER);
}

const char *ag_kept_directory(const char *savepoint_home, ag_arena *arena)
{
    return ag_arena_printf(arena, "%.*s/summaries", (int)(strrchr(savepoint_home, '/') - savepoint_home),
                           savepoint_home)
        .ptr;
}

typedef struct {
    const char *directory;
    ag_arena *arena;
    ag_str_list *paths;
} lister;

static void add_path(const ag_source_entry *entry, void *context)
{
    const lister *to = context;
    if (!entry->is_directory && ag_str_ends(ag_str_of(entry->name), SUFFIX))
        AG_APPEND(to->arena, *to->paths, ag_arena_printf(to->arena, "%s/%s", to->directory, entry->name));
}

/* A directory's time is coarse, so one that has just changed may change again within the same tick. */
static uint64_t stamp_of(const ag_catalog_options *options, ag_arena *arena)
{
    uint64_t stamp = 1;
    AG_EACH (home, options->savepoint_homes) {
        ag_source_entry entry;
        if (!ag_source_stat(ag_kept_directory(*home, arena), &entry, &(ag_error){0}))
            continue;
        bool is_recent = llabs(entry.modified / AG_NANOS_PER_MILLI - ag_now()) < RECENT_MILLIS;
        stamp = stamp * 31 + (is_recent ? ag_random() : (uint64_t)entry.modified);
    }
    return stamp;
}

bool ag_kept_list(const ag_catalog_options *options, uint64_t *stamp, ag_arena *arena, ag_str_list *paths)
{
    uint64_t now = stamp_of(options, arena);
    if (now == *stamp)
        return false;
    *paths = (ag_str_list){0};
    AG_EACH (home, options->savepoint_homes) {
        ag_error err = {0};
        lister to = {ag_kept_directory(*home, arena), arena, paths};
        if (!ag_source_list(to.directory, add_path, &to, &err) && err.code != AG_NOT_FOUND)
            return false;
    }
    *stamp = now;
    return true;
}

static ag_str json_of(const ag_type *type, const void *value, ag_arena *arena)
{
    ag_json json = {.compact = true};
    ag_value_print(type, value, &json);
    ag_str text = ag_arena_str(arena, ag_buf_str(&json.out));
    ag_buf_free(&json.out);
    return text;
}

ag_raw_list_map ag_kept_rows(const ag_details *details, ag_arena *arena)
{
    ag_raw_list_map kept = {0};
    ag_raw_list totals = {0};
    ag_run_totals sums;
    if (ag_value_decode(&ag_run_totals_type, &sums, details->totals, arena))
        AG_APPEND(arena, totals, json_of(&ag_run_totals_type, &sums, arena));
    AG_APPEND(arena, kept, (ag_raw_list_entry){AG_STR(TOTALS), totals});
    for (size_t i = 0; i < AG_COUNT(tables); i++) {
        ag_raw_list rows = {0};
        void *row = ag_arena_alloc(arena, tables[i].type->size);
        for (size_t table = tables[i].first; table <= tables[i].last; table++)
            for (ag_str rest = details->rows[table]; ag_rows_read(&rest, tables[i].type, row);)
                AG_APPEND(arena, rows, json_of(tables[i].type, row, arena));
        AG_APPEND(arena, kept, (ag_raw_list_entry){ag_str_of(tables[i].name), rows});
    }
    return kept;
}

static bool compress(ag_str json, ag_buf *file)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t room = ZSTD_compressBound(json.len);
    size_t size = ZSTD_compress2(context, ag_buf_reserve(file, room), room, json.ptr, json.len);
    ZSTD_freeCCtx(context);
    file->len += ZSTD_isError(size) ? 0 : size;
    return !ZSTD_isError(size);
}

static bool parse(const char *path, ag_str file, ag_arena *arena, ag_kept_run *run, ag_error *err)
{
    if (!ag_str_starts(file, HEADING))
        return ag_fail(err, AG_CORRUPT, "%s is not in the format \"summary 1\"", path);
    ag_str frame = ag_str_from(file, strlen(HEADING));
    unsigned long long size = ZSTD_getFrameContentSize(frame.ptr, frame.len);
    char *json = size <= MAX_JSON_BYTES ? ag_alloc(size + 1) : NULL;
    bool is_read = json && ZSTD_decompress(json, size, frame.ptr, frame.len) == size &&
                   ag_record_read_older(&ag_kept_run_type, run, (ag_str){json, size}, arena) && run->head.app_id.len;
    free(json);
    return is_read || ag_fail(err, AG_CORRUPT, "%s is damaged, or has over 64 MiB of text", path);
}

bool ag_kept_write(const ag_catalog_options *options, const char *log_path, const ag_kept_run *run, ag_error *err)
{
    ag_arena arena = {0};
    ag_buf file = {0};
    const char *directory =
        ag_kept_directory(options->savepoint_homes.items[ag_home_of_log(options, log_path)], &arena);
    uint64_t hash =
        ag_stable_hash(run->head.attempt_id, ag_stable_hash(run->head.app_id, (uint64_t)run->head.start_time));
    const char *path =
        ag_arena_printf(&arena, "%s/%s" SUFFIX, directory, ag_directory_name_of(run->head.app_id, hash).text).ptr;
    ag_buf_add_str(&file, AG_STR(HEADING));
    bool is_written =
        (compress(json_of(&ag_kept_run_type, run, &arena), &file) || ag_fail(err, AG_IO, "cannot compress %s", path)) &&
        parse(path, ag_buf_str(&file), &arena, &(ag_kept_run){0}, err) && ag_make_directory(directory, err) &&
        ag_replace_file(path, ag_buf_str(&file), err);
    ag_buf_free(&file);
    ag_arena_free(&arena);
    return is_written;
}

bool ag_kept_read(const char *path, ag_arena *arena, ag_kept_run *run, ag_error *err)
{
    ag_buf file = {0};
    bool is_read = ag_read_file(path, &file, err) && parse(path, ag_buf_str(&file), arena, run, err);
    ag_buf_free(&file);
    if (!is_read)
        return false;
    ag_raw_list_map rows = run->rows; /* These are masked as they are read. */
    run->rows = (ag_raw_list_map){0};
    ag_mask_record(NULL, &ag_kept_run_type, run, arena);
    run->rows = rows;
    run->diagnosis.findings.holdings = run->usage.holdings;
    return true;
}

static ag_str encoded(const ag_type *type, const void *value, ag_arena *arena)
{
    ag_buf bytes = {0};
    ag_value_encode(type, value, &bytes);
    ag_str copy = ag_arena_str(arena, ag_buf_str(&bytes));
    ag_buf_free(&bytes);
    return copy;
}

static void add_rows(size_t kind, ag_raw_list rows, ag_buf *encoded_tables, ag_arena *arena)
{
    void *row = ag_arena_alloc(arena, tables[kind].type->size);
    AG_EACH (json, rows) {
        if (!ag_record_read_older(tables[kind].type, row, *json, arena))
            continue;
        ag_mask_record(NULL, tables[kind].type, row, arena);
        bool is_setting = tables[kind].first == AG_SETTING_ROWS;
        size_t table = is_setting ? ag_table_of_setting(((const ag_setting_row *)row)->name) : tables[kind].first;
        ag_rows_add(&encoded_tables[table], tables[kind].type, row);
    }
}

static ag_details details_of(const ag_kept_run *run, ag_arena *arena)
{
    ag_buf encoded_tables[AG_DETAIL_TABLE_COUNT] = {0};
    ag_run_totals sums;
    ag_record_init(&ag_run_totals_type, &sums);
    AG_EACH (entry, run->rows) {
        if (ag_str_is(entry->key, TOTALS) && entry->value.count)
            ag_record_read_older(&ag_run_totals_type, &sums, entry->value.items[0], arena);
        for (size_t i = 0; i < AG_COUNT(tables); i++)
            if (ag_str_is(entry->key, tables[i].name))
                add_rows(i, entry->value, encoded_tables, arena);
    }
    ag_details details = {encoded(&ag_run_totals_type, &sums, arena)};
    for (size_t i = 0; i < AG_DETAIL_TABLE_COUNT; i++) {
        details.rows[i] = ag_arena_str(arena, ag_buf_str(&encoded_tables[i]));
        ag_buf_free(&encoded_tables[i]);
    }
    return details;
}

ag_listed_log ag_kept_as_log(const ag_kept_run *run, ag_str path, ag_details *details, ag_arena *arena)
{
    ag_listed_log log = {.path = path,
                         .inner = AG_STR(KEPT_INNER),
                         .size = run->log_size,
                         .modified = run->modified,
                         .in_progress = run->in_progress,
                         .head = run->head,
                         .evidence = AG_INDEX_EVIDENCE,
                         .is_whole = true,
                         .summary = run->summary,
                         .ending = run->ending};
    log.head.program = run->program;
    log.head.job_setting = run->job_setting;
    log.head.labels = run->labels;
    log.head.acls = run->acls;
    ag_usage usage = run->usage;
    usage.tables = encoded(&ag_table_use_list_type, &run->diagnosis.findings.tables, arena);
    log.usage = encoded(&ag_usage_type, &usage, arena);
    *details = details_of(run, arena);
    return log;
}
