#include "catalog/savepoint/copy.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/map.h"
#include "base/sha256.h"
#include "replay/log_zip.h"
#include "replay/probe.h"

enum {
    CHUNK = 256 << 10,
    CACHE_SLOTS = 4096,
    CACHE_SECONDS = 3600,
    SETTLED_SECONDS = 2, /* File times are coarse: only one this old is sure to move with the next change. */
};

/* Each slot holds a cache_key, whose lowest bit is set if that copy is damaged. */
static _Atomic uint64_t checksum_cache[CACHE_SLOTS];

static bool check_cancel(const atomic_bool *is_cancelled, ag_error *err)
{
    return !is_cancelled || !*is_cancelled || ag_fail(err, AG_UNAVAILABLE, "afterglow is stopping");
}

typedef struct {
    const char *path;
    const atomic_bool *is_cancelled;
    int file;
    ag_hasher *checksum;
    int64_t size;
    ag_error err;
} writer;

static bool write_part(void *context, ag_str bytes)
{
    writer *w = context;
    ag_hasher_add(w->checksum, bytes);
    w->size += (int64_t)bytes.len;
    return check_cancel(w->is_cancelled, &w->err) &&
           (ag_write_all(w->file, bytes) || ag_fail_errno(&w->err, "cannot write %s", w->path));
}

static bool write_zip(const ag_log *log, writer *w, const ag_manifest_attempt *attempt, ag_error *err)
{
    ag_log only = *log;
    if (!ag_logs_zip(&(ag_logs){&only, 1}, write_part, w, err)) {
        if (w->err.code)
            *err = w->err;
        return false;
    }
    ag_copy_set_time(w->path, attempt);
    return !fsync(w->file) || ag_fail_errno(err, "cannot write %s", w->path);
}

/* What the copy says counts, not what the listing said: the log may have changed in between. */
static bool read_back(const char *path, ag_str app_id, ag_arena *arena, ag_manifest_attempt *attempt, ag_error *err)
{
    ag_logs logs;
    ag_log_head head;
    if (!ag_logs_at(path, arena, &logs, err))
        return false;
    if (logs.count != 1)
        return ag_fail(err, AG_CORRUPT, "it holds %zu logs", logs.count);
    if (!ag_probe_head(logs.items, arena, &head, err))
        return false;
    if (!ag_str_eq(head.app_id, app_id))
        return ag_fail(err, AG_CONFLICT, "it is the log of another application by now");
    attempt->attempt_id = head.attempt_id;
    attempt->name = head.name;
    attempt->user = head.user;
    attempt->spark_version = head.spark_version;
    attempt->start_time = head.start_time;
    attempt->acls = head.acls;
    return true;
}

bool ag_copy_log(const ag_log *log, ag_str app_id, const char *path, const atomic_bool *is_cancelled, ag_arena *arena,
                 ag_manifest_attempt *attempt, ag_error *err)
{
    *attempt = (ag_manifest_attempt){.modified = log->modified / AG_NANOS_PER_MILLI, .log_size = log->size};
    writer w = {path, is_cancelled, open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (w.file < 0)
        return ag_fail_errno(err, "cannot write %s", path);
    w.checksum = ag_hasher_new();
    bool is_written = write_zip(log, &w, attempt, err);
    close(w.file);
    attempt->checksum = ag_arena_str(arena, ag_str_of(ag_sha256_in_hex(ag_hasher_end(w.checksum)).text));
    ag_hasher_free(w.checksum);
    attempt->size = w.size;
    return is_written && (read_back(path, app_id, arena, attempt, err) ||
                          ag_fail(err, err->code, "a copy of %s could not be served: %s", log->path, err->message));
}

static bool add_file(ag_hasher *checksum, const char *path, const atomic_bool *is_cancelled, ag_error *err)
{
    ag_source_file *file = ag_source_open(path, err);
    if (!file)
        return false;
    char *chunk = ag_realloc(NULL, CHUNK);
    int64_t offset = 0, count = -1;
    while (check_cancel(is_cancelled, err) && (count = ag_source_read(file, offset, chunk, CHUNK, err)) > 0) {
        ag_hasher_add(checksum, (ag_str){chunk, (size_t)count});
        offset += count;
    }
    free(chunk);
    ag_source_close(file);
    return count == 0;
}

/* The key stands for the file as it is now, in this hour. It is 0 if the result must not be cached. */
static uint64_t cache_key(const char *path, const ag_manifest_attempt *attempt)
{
    struct stat status;
    int64_t now = ag_now() / 1000;
    if (stat(path, &status) || status.st_ctim.tv_sec > now - SETTLED_SECONDS)
        return 0;
    int64_t numbers[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                         now / CACHE_SECONDS};
    return ag_stable_hash(attempt->checksum, ag_stable_hash((ag_str){(const char *)numbers, sizeof numbers}, 0)) << 1;
}

static bool fail_checksum(const char *path, ag_error *err)
{
    return ag_fail(err, AG_CORRUPT, "%s does not match its checksum", strrchr(path, '/') + 1);
}

bool ag_copy_verify(const char *path, const ag_manifest_attempt *attempt, const atomic_bool *is_cancelled,
                    ag_error *err)
{
    uint64_t key = cache_key(path, attempt);
    ag_hasher *checksum = ag_hasher_new();
    bool is_read = add_file(checksum, path, is_cancelled, err);
    bool is_same = ag_str_is(attempt->checksum, ag_sha256_in_hex(ag_hasher_end(checksum)).text);
    ag_hasher_free(checksum);
    if (is_read && key)
        checksum_cache[(key >> 1) % CACHE_SLOTS] = key | !is_same;
    return is_read && (is_same || fail_checksum(path, err));
}

bool ag_copy_verify_cached(const char *path, const ag_manifest_attempt *attempt, const atomic_bool *is_cancelled,
                           ag_error *err)
{
    uint64_t key = cache_key(path, attempt), verdict = checksum_cache[(key >> 1) % CACHE_SLOTS];
    if (!key || (verdict | 1) != (key | 1))
        return ag_copy_verify(path, attempt, is_cancelled, err);
    return verdict == key || fail_checksum(path, err);
}

void ag_copy_set_time(const char *path, const ag_manifest_attempt *attempt)
{
    struct timespec modified = {attempt->modified / 1000, attempt->modified % 1000 * AG_NANOS_PER_MILLI};
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, modified}, 0);
}
