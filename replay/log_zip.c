#include "replay/log_zip.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/map.h"
#include "replay/codec/input.h"
#include "replay/head.h"
#include "replay/probe.h"

enum { CHUNK = 64 << 10 };

struct ag_log_zip {
    struct archive *archive;
    ag_zip_sink *sink; /* NULL once nothing more may be sent */
    void *context;
    ag_buf chunk;
    ag_arena arena;
    ag_map names; /* It counts the uses of each top-level name. */

    ag_logs logs;
    size_t next_log;
    const char *prefix; /* The current log's names start with it. */
    ag_log_files files; /* what is left of the current log, beginning with the one that is open */
    ag_input input;
    bool is_open, is_done;
};

static la_ssize_t on_write(struct archive *archive, void *context, const void *bytes, size_t count)
{
    (void)archive;
    ag_log_zip *zip = context;
    if (zip->sink && !zip->sink(zip->context, (ag_str){bytes, count}))
        zip->sink = NULL;
    return (la_ssize_t)count; /* libarchive 3.6 leaks its buffers once a write has failed */
}

static bool check(const ag_log_zip *zip, la_ssize_t result, ag_error *err)
{
    if (!zip->sink)
        return ag_fail(err, AG_UNAVAILABLE, "the download was broken off");
    return result >= ARCHIVE_WARN || ag_fail(err, AG_IO, "cannot write a zip: %s", archive_error_string(zip->archive));
}

/* With the size stated ahead, libarchive uses zip64 only for a file that needs it, as Java's ZipInputStream expects. */
static bool add_entry(ag_log_zip *zip, ag_str name, int64_t size, int64_t modified, ag_error *err)
{
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return ag_fail(err, AG_UNAVAILABLE, "cannot write a zip: out of memory");
    ag_buf safe = {0};
    ag_buf_add_utf8(&safe, name);
    ag_buf_add_char(&safe, '\0');
    for (char *at = safe.data; (at = strchr(at, '\\'));)
        *at = '_'; /* On Windows it would lead into another folder. */
    locale_t before = ag_use_utf8_locale();
    archive_entry_set_pathname(entry, safe.data);
    archive_entry_set_mode(entry, ag_str_ends(name, "/") ? AE_IFDIR | 0755 : AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    archive_entry_set_mtime(entry, modified / 1000000000, 0);
    int result = archive_write_header(zip->archive, entry);
    archive_entry_free(entry);
    uselocale(before);
    ag_buf_free(&safe);
    return check(zip, result, err);
}

/* A slow client may reach a file long after access was granted. It is checked once it is open, so that no other can
 * take its place in between. An ETag pins a file to the listed version anyway. */
static bool check_head(const ag_log *log, const ag_log_file *file, ag_error *err)
{
    if (!log->head || file->etag)
        return true;
    ag_source_entry now;
    if (file != log->all.items && ag_source_stat(file->path, &now, &(ag_error){0}) && now.modified == file->modified)
        return true;
    ag_arena arena = {0};
    ag_log_head head;
    bool is_same = ag_probe_head(log, &arena, &head, err) &&
                   (ag_same_head(&head, log->head) ||
                    ag_fail(err, AG_CONFLICT, "the log of %.*s has been replaced", AG_FMT(log->head->app_id)));
    ag_arena_free(&arena);
    return is_same;
}

static bool open_file(ag_log_zip *zip, ag_error *err)
{
    const ag_log_file *file = zip->files.items;
    ag_log_files_prefetch(file, zip->files.count);
    zip->is_open = true;
    return ag_input_open(&zip->input, file, err) && check_head(&zip->logs.items[zip->next_log - 1], file, err) &&
           add_entry(zip, ag_arena_printf(&zip->arena, "%s%s", zip->prefix, file->name), file->size, file->modified,
                     err);
}

static bool copy_chunk(ag_log_zip *zip, ag_error *err)
{
    const ag_log_file *file = zip->files.items;
    zip->chunk.len = 0;
    int64_t got = ag_input_read(&zip->input, &zip->chunk, (size_t)AG_MIN(file->size - zip->input.offset, CHUNK), err);
    if (!got)
        return ag_fail(err, AG_IO, "%s became shorter during the download", file->path);
    return got > 0 && check(zip, archive_write_data(zip->archive, zip->chunk.data, zip->chunk.len), err);
}

/* Attempts from different directories may have one name. The later ones get a number in front. */
static ag_str prefix_for(ag_log_zip *zip, ag_str top_name)
{
    int64_t earlier = ag_map_put(&zip->names, top_name)->number++;
    return earlier ? ag_arena_printf(&zip->arena, "%d-", (int)earlier + 1) : AG_STR("");
}

static bool begin_log(ag_log_zip *zip, const ag_log *log, ag_error *err)
{
    const char *first = log->all.items->name, *slash = strchr(first, '/');
    ag_str top_name = {first, slash ? (size_t)(slash - first) : strlen(first)};
    zip->prefix = prefix_for(zip, top_name).ptr;
    zip->files = log->all;
    return !slash || add_entry(zip, ag_arena_printf(&zip->arena, "%s%.*s/", zip->prefix, AG_FMT(top_name)), 0,
                               log->modified, err);
}

ag_log_zip *ag_log_zip_open(ag_logs logs, ag_zip_sink *sink, void *context, ag_error *err)
{
    struct archive *archive = archive_write_new();
    if (!archive) {
        ag_fail(err, AG_UNAVAILABLE, "cannot write a zip: out of memory");
        return NULL;
    }
    ag_log_zip *zip = AG_NEW(ag_log_zip);
    *zip = (ag_log_zip){archive, sink, context, .logs = logs};
    archive_write_set_format_zip(archive);
    archive_write_set_format_option(archive, "zip", "compression-level", "1");
    archive_write_set_bytes_per_block(archive, CHUNK);
    archive_write_set_bytes_in_last_block(archive, 1); /* no padding */
    if (check(zip, archive_write_open(archive, zip, NULL, on_write, NULL), err))
        return zip;
    ag_log_zip_close(zip);
    return NULL;
}

bool ag_log_zip_step(ag_log_zip *zip, ag_error *err)
{
    if (zip->is_open && zip->input.offset < zip->files.items->size)
        return copy_chunk(zip, err);
    if (zip->is_open) {
        ag_input_close(&zip->input);
        zip->is_open = false;
        zip->files = (ag_log_files){zip->files.items + 1, zip->files.count - 1};
    }
    if (zip->files.count)
        return open_file(zip, err);
    if (zip->next_log < zip->logs.count)
        return begin_log(zip, &zip->logs.items[zip->next_log++], err);
    return zip->is_done = check(zip, archive_write_close(zip->archive), err);
}

bool ag_log_zip_is_done(const ag_log_zip *zip)
{
    return zip->is_done;
}

void ag_log_zip_close(ag_log_zip *zip)
{
    if (!zip)
        return;
    if (zip->is_open)
        ag_input_close(&zip->input);
    zip->sink = NULL; /* Freeing would write an ending. */
    archive_write_free(zip->archive);
    ag_buf_free(&zip->chunk);
    ag_arena_free(&zip->arena);
    ag_map_free(&zip->names);
    free(zip);
}

bool ag_logs_zip(const ag_logs *logs, ag_zip_sink *sink, void *context, ag_error *err)
{
    ag_log_zip *zip = ag_log_zip_open(*logs, sink, context, err);
    bool is_ok = zip;
    while (is_ok && !zip->is_done)
        is_ok = ag_log_zip_step(zip, err);
    ag_log_zip_close(zip);
    return is_ok;
}
