#include "server/monitoring/access_log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/json_writer.h"
#include "base/log.h"
#include "base/thread.h"
#include "redact/masker.h"

enum { MAX_PENDING_BYTES = 8 << 20, GATHERING_MICROS = 10000 };

struct ag_access_log {
    const char *path;
    int fd;
    ag_pool *writer;
    ag_json line; /* Only the loop uses this. */
    ag_buf batch; /* Only the writer uses these two. */
    bool is_failing;
    _Atomic int64_t lost;

    pthread_mutex_t lock;
    ag_buf pending;
    int64_t pending_lines;
};

static int open_file(const char *path, ag_error *err)
{
    int fd = strcmp(path, "-") ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0640)
                               : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        ag_fail_errno(err, "cannot open the access log %s", path);
    return fd;
}

ag_access_log *ag_access_log_open(const char *path, ag_error *err)
{
    int fd = open_file(path, err);
    if (fd < 0)
        return NULL;
    ag_pool *writer = ag_pool_new((ag_pool_options){"access log", 1}, err);
    if (!writer) {
        close(fd);
        return NULL;
    }
    ag_access_log *log = AG_NEW(ag_access_log);
    *log = (ag_access_log){path, fd, writer, .lock = PTHREAD_MUTEX_INITIALIZER};
    return log;
}

bool ag_access_log_reopen(ag_access_log *log, ag_error *err)
{
    int fd = open_file(log->path, err);
    if (fd < 0)
        return false;
    dup3(fd, log->fd, O_CLOEXEC); /* This is atomic, so the writer need not know. */
    close(fd);
    return true;
}

void ag_access_log_close(ag_access_log *log)
{
    if (!log)
        return;
    ag_pool_free(log->writer);
    close(log->fd);
    ag_buf_free(&log->line.out);
    ag_buf_free(&log->batch);
    ag_buf_free(&log->pending);
    free(log);
}

static bool write_batch(ag_access_log *log)
{
    if (strcmp(log->path, "-") != 0)
        return ag_write_all(log->fd, ag_buf_str(&log->batch));
    return fwrite(log->batch.data, 1, log->batch.len, stderr) == log->batch.len; /* Its lock keeps lines whole. */
}

static void write_pending(void *argument)
{
    ag_access_log *log = argument;
    usleep(GATHERING_MICROS); /* A busy server then wakes this thread once for many lines. */
    pthread_mutex_lock(&log->lock);
    ag_buf taken = log->pending;
    int64_t lines = log->pending_lines;
    log->pending = log->batch;
    log->pending_lines = 0;
    pthread_mutex_unlock(&log->lock);
    log->batch = taken;

    ag_error err;
    bool is_written = write_batch(log) || ag_fail_errno(&err, "cannot write the access log %s", log->path);
    if (!is_written)
        log->lost += lines;
    if (!is_written && !log->is_failing)
        ag_log_message(AG_WARNING, "%s", err.message);
    log->is_failing = !is_written;
    log->batch.len = 0;
}

/* Whatever could end a field or a line is escaped. */
static void add_field(ag_buf *line, ag_str text)
{
    if (!text.len)
        ag_buf_add_char(line, '-');
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        if (c <= ' ' || c >= 0x7F || c == '"' || c == '\\')
            ag_buf_printf(line, "\\x%02x", c);
        else
            ag_buf_add_char(line, (char)c);
    }
}

/* The Common Log Format, and then the seconds. */
static void format_text(ag_buf *line, const ag_log_entry *entry, ag_str target)
{
    char date[32];
    struct tm parts;
    strftime(date, sizeof date, "%d/%b/%Y:%H:%M:%S", gmtime_r(&(time_t){ag_now() / 1000}, &parts));
    ag_buf_printf(line, "%s - ", entry->address);
    add_field(line, ag_buf_str(&entry->user));
    ag_buf_printf(line, " [%s +0000] \"%s ", date, entry->method);
    add_field(line, target);
    ag_buf_printf(line, " HTTP/1.1\" %d %" PRId64 " %.6f%s", entry->status, entry->bytes, (double)entry->micros / 1e6,
                  entry->is_cut ? " cut" : "");
}

static void put_text(ag_json *line, const char *key, ag_str text)
{
    ag_json_key(line, ag_str_of(key));
    ag_json_string(line, text);
}

static void put_integer(ag_json *line, const char *key, int64_t value)
{
    ag_json_key(line, ag_str_of(key));
    ag_json_integer(line, value);
}

static void format_json(ag_json *line, const ag_log_entry *entry, ag_str target)
{
    ag_log_begin_json(line, AG_INFO, AG_STR("request"));
    put_text(line, "address", ag_str_of(entry->address));
    if (entry->user.len)
        put_text(line, "user", ag_buf_str(&entry->user));
    put_text(line, "method", ag_str_of(entry->method));
    put_text(line, "target", target);
    put_text(line, "route", ag_str_of(entry->route));
    put_integer(line, "status", entry->status);
    put_integer(line, "bytes", entry->bytes);
    put_integer(line, "micros", entry->micros);
    ag_json_key(line, AG_STR("cut"));
    ag_json_bool(line, entry->is_cut);
    ag_json_end_object(line);
}

void ag_access_log_add(ag_access_log *log, const ag_log_entry *entry)
{
    log->line = (ag_json){log->line.out};
    ag_buf *line = &log->line.out;
    line->len = 0;
    ag_arena arena = {0};
    ag_str target = ag_mask_message(ag_buf_str(&entry->target), &arena);
    if (ag_log_is_json())
        format_json(&log->line, entry, target);
    else
        format_text(line, entry, target);
    ag_arena_free(&arena);
    ag_buf_add_char(line, '\n');

    pthread_mutex_lock(&log->lock);
    bool is_first = !log->pending_lines, fits = log->pending.len < MAX_PENDING_BYTES;
    if (fits)
        ag_buf_add_str(&log->pending, ag_buf_str(line));
    log->pending_lines += fits;
    pthread_mutex_unlock(&log->lock);
    log->lost += !fits;
    if (is_first)
        ag_pool_submit(log->writer, write_pending, log);
}

int64_t ag_access_log_lost(const ag_access_log *log)
{
    return log ? log->lost : 0;
}
