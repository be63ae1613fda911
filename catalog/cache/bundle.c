#include "catalog/cache/bundle.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/sha256.h"

#define SIGNATURE "afterglow store 1"

enum { MAX_LINE = 255, MAX_NAME = 64, MAX_FILES = 10000, STEP = 256 << 10 };

typedef struct {
    int out;
    ag_hasher *checksum;
    ag_buf pending;
} writer;

static bool flush(writer *w, ag_error *err)
{
    ag_str bytes = ag_buf_str(&w->pending);
    w->pending.len = 0;
    ag_hasher_add(w->checksum, bytes);
    return ag_write_all(w->out, bytes) || ag_fail_errno(err, "cannot write the store as one file");
}

static bool copy_content(writer *w, int file, const char *name, int64_t size, ag_error *err)
{
    while (size) {
        ssize_t count = TEMP_FAILURE_RETRY(read(file, ag_buf_reserve(&w->pending, STEP), (size_t)AG_MIN(size, STEP)));
        if (count < 0)
            return ag_fail_errno(err, "cannot read the store's file %s", name);
        if (!count)
            return ag_fail(err, AG_IO, "the store's file %s has shrunk", name);
        w->pending.len += (size_t)count;
        size -= count;
        if (w->pending.len >= STEP && !flush(w, err))
            return false;
    }
    return true;
}

static bool write_file(writer *w, int directory, const char *name, ag_error *err)
{
    struct stat status;
    int file = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    bool is_written = file >= 0 && !fstat(file, &status);
    if (is_written) {
        ag_buf_printf(&w->pending, "%s %" PRId64 "\n", name, (int64_t)status.st_size);
        is_written = copy_content(w, file, name, status.st_size, err);
    } else
        ag_fail_errno(err, "cannot read the store's file %s", name);
    if (file >= 0)
        close(file);
    return is_written;
}

static bool is_file_name(ag_str name)
{
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (!is_letter && !(c >= '0' && c <= '9') && c != '-' && !(c == '.' && i))
            return false;
    }
    return name.len && name.len <= MAX_NAME;
}

static bool write_files(writer *w, int directory, const char *left_out, ag_error *err)
{
    struct dirent **entries;
    int count = scandirat(directory, ".", &entries, NULL, alphasort);
    if (count < 0)
        return ag_fail_errno(err, "cannot list the store's files");
    bool is_written = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (is_written && is_file_name(ag_str_of(name)) && strcmp(name, left_out) != 0)
            is_written = write_file(w, directory, name, err);
        free(entries[i]);
    }
    free(entries);
    return is_written;
}

static bool write_end(writer *w, ag_error *err)
{
    ag_buf_add_char(&w->pending, '\n');
    if (!flush(w, err))
        return false;
    ag_sha256 digest = ag_hasher_end(w->checksum);
    return ag_write_all(w->out, (ag_str){(const char *)digest.bytes, AG_SHA256_SIZE}) ||
           ag_fail_errno(err, "cannot write the store as one file");
}

bool ag_bundle_write(int directory, const char *left_out, const char *key, int out, ag_error *err)
{
    writer w = {out, ag_hasher_new()};
    ag_buf_printf(&w.pending, SIGNATURE "\n%s\n", key);
    bool is_written = write_files(&w, directory, left_out, err) && write_end(&w, err);
    ag_hasher_free(w.checksum);
    ag_buf_free(&w.pending);
    return is_written;
}

typedef enum { AT_SIGNATURE, AT_KEY, AT_FILES, AT_CHECKSUM } part;

struct ag_unbundler {
    const char *key;
    ag_bundle_sink sink;
    ag_hasher *checksum;
    part part;
    int64_t left, left_of_file, files;
    char held[MAX_LINE + 1]; /* the line so far, or the checksum */
    size_t held_length;
};

ag_unbundler *ag_unbundler_new(const char *key, int64_t size, ag_bundle_sink sink)
{
    ag_unbundler *unbundler = AG_NEW(ag_unbundler);
    *unbundler = (ag_unbundler){key, sink, ag_hasher_new(), .left = size};
    return unbundler;
}

void ag_unbundler_free(ag_unbundler *unbundler)
{
    ag_hasher_free(unbundler->checksum);
    free(unbundler);
}

static bool begin_file(ag_unbundler *u, ag_str line, ag_error *err)
{
    ag_str name;
    if (!ag_str_split(&line, ' ', &name) || !is_file_name(name))
        return ag_fail(err, AG_CORRUPT, "it has a file with a name that no store has");
    u->held[name.len] = '\0';
    if (!ag_str_to_i64(line, &u->left_of_file) || u->left_of_file < 0 || u->left_of_file > u->left)
        return ag_fail(err, AG_CORRUPT, "it is cut short, or the size of its file %s is wrong", u->held);
    if (++u->files > MAX_FILES)
        return ag_fail(err, AG_CORRUPT, "it has more than %d files", MAX_FILES);
    return u->sink.begin_file(u->sink.context, u->held, err);
}

static bool end_line(ag_unbundler *u, ag_error *err)
{
    ag_str line = {u->held, u->held_length};
    u->held_length = 0;
    if (u->part == AT_FILES && line.len)
        return begin_file(u, line, err);
    if (u->part == AT_SIGNATURE && !ag_str_is(line, SIGNATURE))
        return ag_fail(err, AG_CORRUPT, "it does not begin as a published store does");
    if (u->part == AT_KEY && !ag_str_is(line, u->key))
        return ag_fail(err, AG_CORRUPT, "it was published under another key");
    u->part++;
    return true;
}

static ag_str take(ag_unbundler *u, ag_str *bytes, size_t count)
{
    ag_str taken = ag_str_head(*bytes, count);
    *bytes = ag_str_from(*bytes, taken.len);
    u->left -= (int64_t)taken.len;
    if (u->part != AT_CHECKSUM)
        ag_hasher_add(u->checksum, taken);
    return taken;
}

static bool add_some(ag_unbundler *u, ag_str *bytes, ag_error *err)
{
    if (u->left_of_file) {
        ag_str content = take(u, bytes, (size_t)u->left_of_file);
        u->left_of_file -= (int64_t)content.len;
        return u->sink.add_bytes(u->sink.context, content, err);
    }
    char c = *take(u, bytes, 1).ptr;
    if (c == '\n' && u->part != AT_CHECKSUM)
        return end_line(u, err);
    if (u->part == AT_CHECKSUM && u->held_length == AG_SHA256_SIZE)
        return ag_fail(err, AG_CORRUPT, "it goes on after its checksum");
    if (u->held_length == MAX_LINE)
        return ag_fail(err, AG_CORRUPT, "it is not laid out as a published store is");
    u->held[u->held_length++] = c;
    return true;
}

bool ag_unbundler_add(ag_unbundler *unbundler, ag_str bytes, ag_error *err)
{
    while (bytes.len)
        if (!add_some(unbundler, &bytes, err))
            return false;
    return true;
}

bool ag_unbundler_end(ag_unbundler *unbundler, ag_error *err)
{
    if (unbundler->part != AT_CHECKSUM || unbundler->held_length != AG_SHA256_SIZE)
        return ag_fail(err, AG_CORRUPT, "it is cut short");
    ag_sha256 digest = ag_hasher_end(unbundler->checksum);
    return !memcmp(digest.bytes, unbundler->held, AG_SHA256_SIZE) || ag_fail(err, AG_CORRUPT, "its checksum is wrong");
}
