#include "replay/log_zip.h"

#include <archive.h>
#include <archive_entry.h>

#include "base/map.h"
#include "replay/codec/input.h"

enum { CHUNK = 64 << 10 };

typedef struct {
    struct archive *archive;
    ag_zip_sink *sink; /* NULL once nothing more may be sent */
    void *context;
    ag_buf chunk;
    ag_arena arena;
    ag_map names; /* of the top-level entries so far */
} download;

static la_ssize_t on_write(struct archive *archive, void *context, const void *bytes, size_t count)
{
    (void)archive;
    download *zip = context;
    if (zip->sink && !zip->sink(zip->context, (ag_str){bytes, count}))
        zip->sink = NULL;
    return (la_ssize_t)count; /* libarchive 3.6 leaks its buffers once a write has failed */
}

static bool check(const download *zip, la_ssize_t result, ag_error *err)
{
    if (!zip->sink)
        return ag_fail(err, AG_UNAVAILABLE, "the download was broken off");
    return result >= ARCHIVE_WARN || ag_fail(err, AG_IO, "cannot write a zip: %s", archive_error_string(zip->archive));
}

/* With the size stated ahead, libarchive uses zip64 only for a file that needs it, as Java's ZipInputStream expects. */
static bool add_entry(download *zip, ag_str name, int64_t size, int64_t modified, ag_error *err)
{
    ag_buf safe = {0};
    ag_buf_add_utf8(&safe, name);
    ag_buf_add_char(&safe, '\0');
    for (char *at = safe.data; (at = strchr(at, '\\'));)
        *at = '_'; /* on Windows it would lead into another folder */
    locale_t before = ag_use_utf8_locale();
    struct archive_entry *entry = archive_entry_new();
    AG_ASSERT(entry);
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

static bool copy_bytes(download *zip, ag_input *input, const ag_log_file *file, ag_error *err)
{
    while (input->offset < file->size) {
        zip->chunk.len = 0;
        int64_t got = ag_input_read(input, &zip->chunk, (size_t)AG_MIN(file->size - input->offset, CHUNK), err);
        if (!got)
            return ag_fail(err, AG_IO, "%s became shorter during the download", file->path);
        if (got < 0 || !check(zip, archive_write_data(zip->archive, zip->chunk.data, zip->chunk.len), err))
            return false;
    }
    return true;
}

static bool add_file(download *zip, ag_str name, const ag_log_file *file, ag_error *err)
{
    ag_input input;
    bool is_added = ag_input_open(&input, file, err) && add_entry(zip, name, file->size, file->modified, err) &&
                    copy_bytes(zip, &input, file, err);
    ag_input_close(&input);
    return is_added;
}

/* Attempts from different directories may have one name. The later ones get a number in front. */
static ag_str prefix_for(download *zip, ag_str top_name)
{
    int64_t earlier = ag_map_put(&zip->names, top_name)->number++;
    return earlier ? ag_arena_printf(&zip->arena, "%d-", (int)earlier + 1) : AG_STR("");
}

static bool add_log(download *zip, const ag_log *log, ag_error *err)
{
    const char *first = log->all.items->name, *slash = strchr(first, '/');
    ag_str top_name = {first, slash ? (size_t)(slash - first) : strlen(first)};
    const char *prefix = prefix_for(zip, top_name).ptr;
    if (slash &&
        !add_entry(zip, ag_arena_printf(&zip->arena, "%s%.*s/", prefix, AG_FMT(top_name)), 0, log->modified, err))
        return false;
    AG_EACH (file, log->all) {
        ag_log_files_expect(file, (size_t)(log->all.items + log->all.count - file));
        if (!add_file(zip, ag_arena_printf(&zip->arena, "%s%s", prefix, file->name), file, err))
            return false;
    }
    return true;
}

bool ag_logs_zip(const ag_logs *logs, ag_zip_sink *sink, void *context, ag_error *err)
{
    download zip = {archive_write_new(), sink, context};
    AG_ASSERT(zip.archive);
    archive_write_set_format_zip(zip.archive);
    archive_write_set_format_option(zip.archive, "zip", "compression-level", "1");
    archive_write_set_bytes_per_block(zip.archive, CHUNK);
    archive_write_set_bytes_in_last_block(zip.archive, 1); /* no padding */
    bool is_whole = check(&zip, archive_write_open(zip.archive, &zip, NULL, on_write, NULL), err);
    AG_EACH (log, *logs)
        is_whole = is_whole && add_log(&zip, log, err);
    is_whole = is_whole && check(&zip, archive_write_close(zip.archive), err);
    zip.sink = NULL; /* freeing would write an ending */
    archive_write_free(zip.archive);
    ag_buf_free(&zip.chunk);
    ag_arena_free(&zip.arena);
    ag_map_free(&zip.names);
    return is_whole;
}
