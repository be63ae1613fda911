#include "replay/codec/unzip.h"

#include <archive.h>
#include <archive_entry.h>
#include <pthread.h>
#include <stdio.h>

#include "base/buf.h"

struct ag_unzip {
    struct archive *archive;
    ag_source_file *file;
    char *path;
    int64_t offset, size;
    ag_error read_error;
    char buffer[16 << 10];
};

static locale_t utf8_locale;

static void make_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

locale_t ag_use_utf8_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_utf8_locale);
    return uselocale(utf8_locale); /* It changes nothing if there is no such locale. */
}

static la_ssize_t on_read(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    ag_unzip *zip = context;
    int64_t got = ag_source_read(zip->file, zip->offset, zip->buffer, sizeof zip->buffer, &zip->read_error);
    zip->offset += AG_MAX(got, 0);
    *bytes = zip->buffer;
    return got;
}

static la_int64_t on_seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    ag_unzip *zip = context;
    offset += whence == SEEK_END ? zip->size : whence == SEEK_CUR ? zip->offset : 0;
    return offset < 0 || offset > zip->size ? ARCHIVE_FATAL : (zip->offset = offset);
}

static bool fail(const ag_unzip *zip, ag_error *err)
{
    if (zip->read_error.code)
        return ag_fail(err, zip->read_error.code, "%s", zip->read_error.message);
    ag_str cause = ag_str_or(ag_str_of(archive_error_string(zip->archive)), AG_STR("it is cut off"));
    return ag_fail(err, AG_CORRUPT, "cannot unzip %s: %.*s", zip->path, AG_FMT(ag_str_trim(cause)));
}

/* A member's header ends where its data begins: fixed fields that end in two lengths, then a name and extra fields. */
static void seek_header(ag_unzip *zip, int64_t data_offset)
{
    enum { FIXED_SIZE = 30 };
    int64_t start = AG_MAX(data_offset - (int64_t)sizeof zip->buffer, 0);
    int64_t got = ag_source_read(zip->file, start, zip->buffer, (size_t)(data_offset - start), &zip->read_error);
    zip->offset = zip->size; /* without a header, there is nothing to read */
    for (int64_t at = got - FIXED_SIZE; at >= 0 && zip->offset == zip->size; at--) {
        uint32_t lengths = ag_load32(zip->buffer + at + FIXED_SIZE - sizeof lengths);
        if (!memcmp(zip->buffer + at, "PK\3\4", 4) && at + FIXED_SIZE + (lengths & 0xFFFF) + (lengths >> 16) == got)
            zip->offset = start + at;
    }
}

/* With a negative offset, it goes by the zip's directory, or from the front if that is cut off. */
ag_unzip *ag_unzip_open_at(const ag_source_version *version, int64_t offset, ag_error *err)
{
    ag_source_file *file = ag_source_open_version(version, err);
    if (!file)
        return NULL;
    ag_unzip *zip = AG_NEW(ag_unzip);
    zip->archive = archive_read_new();
    zip->file = file;
    zip->path = ag_strdup(version->path);
    zip->size = version->size;
    AG_ASSERT(zip->archive);
    if (offset < 0) {
        archive_read_support_format_zip(zip->archive);
        archive_read_set_seek_callback(zip->archive, on_seek);
    } else {
        archive_read_support_format_zip_streamable(zip->archive);
        seek_header(zip, offset);
    }
    archive_read_set_format_option(zip->archive, "zip", "mac-ext", NULL);
    if (archive_read_open(zip->archive, zip, NULL, on_read, NULL) == ARCHIVE_OK)
        return zip;
    fail(zip, err);
    ag_unzip_close(zip);
    return NULL;
}

ag_unzip *ag_unzip_open(const ag_source_version *version, ag_error *err)
{
    return ag_unzip_open_at(version, -1, err);
}

void ag_unzip_close(ag_unzip *zip)
{
    if (!zip)
        return;
    archive_read_free(zip->archive);
    ag_source_close(zip->file);
    free(zip->path);
    free(zip);
}

bool ag_unzip_next(ag_unzip *zip, ag_zip_member *member, ag_error *err)
{
    struct archive_entry *entry;
    locale_t before = ag_use_utf8_locale();
    int result = archive_read_next_header(zip->archive, &entry);
    bool is_found = result == ARCHIVE_OK || result == ARCHIVE_WARN;
    if (is_found)
        *member = (ag_zip_member){archive_entry_filetype(entry) == AE_IFREG ? archive_entry_pathname(entry) : NULL,
                                  archive_entry_size_is_set(entry) ? archive_entry_size(entry) : -1,
                                  archive_filter_bytes(zip->archive, -1)};
    uselocale(before);
    err->code = AG_OK;
    return is_found || (result != ARCHIVE_EOF && fail(zip, err));
}

int64_t ag_unzip_read(ag_unzip *zip, void *bytes, size_t count, ag_error *err)
{
    la_ssize_t got = archive_read_data(zip->archive, bytes, count);
    if (got >= 0)
        return got;
    fail(zip, err);
    return -1;
}
