#include "catalog/core/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/map.h"

enum { FRAME_SIZE = 16, READ_SIZE = 256 << 10 };

struct ag_journal {
    ag_journal_options options;
    char *directory, *path, *lock_path, *heading;
    int file, lock; /* The lock is a file of its own, because a rewrite replaces the journal. */
    int64_t offset; /* The first unread record begins here. */
    size_t count;
    ag_buf gathered;
    size_t gathered_count;
};

ag_journal *ag_journal_new(const char *directory, const char *name, ag_journal_options options)
{
    ag_journal *journal = AG_NEW(ag_journal);
    *journal = (ag_journal){.options = options,
                            .directory = ag_strdup(directory),
                            .path = ag_format("%s/%s", directory, name),
                            .lock_path = ag_format("%s/%s.lock", directory, name),
                            .heading = ag_format("afterglow %s\n", options.format),
                            .file = -1,
                            .lock = -1};
    return journal;
}

static void close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

void ag_journal_free(ag_journal *journal)
{
    if (!journal)
        return;
    close_file(&journal->file);
    close_file(&journal->lock);
    ag_buf_free(&journal->gathered);
    free(journal->directory);
    free(journal->path);
    free(journal->lock_path);
    free(journal->heading);
    free(journal);
}

bool ag_journal_exists(const ag_journal *journal)
{
    return !access(journal->path, F_OK);
}

static uint32_t length_checksum(const void *length)
{
    return (uint32_t)ag_stable_hash((ag_str){length, sizeof(uint32_t)}, 0);
}

static bool open_file(ag_journal *journal, ag_error *err)
{
    close_file(&journal->file);
    journal->offset = 0;
    journal->count = 0;
    journal->file = open(journal->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    return journal->file >= 0 || ag_fail_errno(err, "cannot open %s", journal->path);
}

/* The records may be many, so they make way for the heading in their own buffer. Only its length is of use afterwards.
 */
static bool replace_file(ag_journal *journal, ag_buf *records, ag_error *err)
{
    size_t length = strlen(journal->heading);
    ag_buf_reserve(records, length);
    memmove(records->data + length, records->data, records->len);
    memcpy(records->data, journal->heading, length);
    bool replaced =
        ag_replace_file(journal->path, (ag_str){records->data, length + records->len}, err) && open_file(journal, err);
    if (replaced)
        journal->offset = (int64_t)length;
    return replaced;
}

static bool start_file(ag_journal *journal, ag_error *err)
{
    ag_buf none = {0};
    bool is_started = replace_file(journal, &none, err);
    ag_buf_free(&none);
    return is_started;
}

static bool read_heading(ag_journal *journal, ag_error *err)
{
    char found[128];
    ag_str heading = ag_str_of(journal->heading);
    ssize_t length = pread(journal->file, found, heading.len, 0);
    if (length < 0)
        return ag_fail_errno(err, "cannot read %s", journal->path);
    bool is_begun = ag_str_eq((ag_str){found, (size_t)length}, ag_str_head(heading, (size_t)length));
    if (!is_begun && journal->options.is_durable)
        return ag_fail(err, AG_CORRUPT, "%s is not in the format \"%s\"", journal->path, journal->options.format);
    if (!is_begun || ((size_t)length < heading.len && journal->options.is_durable))
        return start_file(journal, err);
    if (!ag_write_all(journal->file, ag_str_from(heading, (size_t)length)))
        return ag_fail_errno(err, "cannot write %s", journal->path);
    journal->offset = (int64_t)heading.len;
    return true;
}

/* Passes on the whole records at the front of *bytes, and takes them off. Returns false at a damaged one. */
static bool deliver_records(ag_journal *journal, ag_str *bytes)
{
    while (bytes->len >= FRAME_SIZE) {
        size_t length = ag_load32(bytes->ptr);
        if (ag_load32(bytes->ptr + 4) != length_checksum(bytes->ptr))
            return false;
        if (length > bytes->len - FRAME_SIZE)
            break;
        ag_str record = {bytes->ptr + FRAME_SIZE, length};
        if (ag_load64(bytes->ptr + 8) != ag_stable_hash(record, 0) ||
            !journal->options.on_record(journal->options.context, journal->count, record))
            return false;
        journal->count++;
        journal->offset += (int64_t)(FRAME_SIZE + length);
        *bytes = ag_str_from(*bytes, FRAME_SIZE + length);
    }
    return true;
}

static bool read_records(ag_journal *journal, ag_error *err)
{
    /* A writer may have died between its write and its sync. */
    if (journal->options.is_durable && fdatasync(journal->file))
        return ag_fail_errno(err, "cannot sync %s", journal->path);
    ag_buf held = {0};
    bool is_sound = true;
    ssize_t count;
    while (is_sound && (count = pread(journal->file, ag_buf_reserve(&held, READ_SIZE), READ_SIZE,
                                      journal->offset + (int64_t)held.len)) > 0) {
        ag_str rest = {held.data, held.len + (size_t)count};
        is_sound = deliver_records(journal, &rest);
        memmove(held.data, rest.ptr, rest.len);
        held.len = rest.len;
    }
    bool has_rest = held.len;
    ag_buf_free(&held);
    if (count < 0)
        return ag_fail_errno(err, "cannot read %s", journal->path);
    if (!is_sound && journal->options.is_durable)
        return ag_fail(err, AG_CORRUPT, "%s is damaged at byte %" PRId64, journal->path, journal->offset);
    if (!is_sound)
        ag_log_message(AG_WARNING, "%s is damaged at byte %" PRId64 "; dropping the rest", journal->path,
                       journal->offset);
    return !has_rest || !ftruncate(journal->file, journal->offset) ||
           ag_fail_errno(err, "cannot write %s", journal->path);
}

/* On NFS, only an open makes sure that this machine sees what another has written. The lock does that for its own file
 * alone. Without this, two replicas could both add an item that each takes for new. */
static void revalidate(const ag_journal *journal)
{
    int file = open(journal->path, O_RDONLY | O_CLOEXEC);
    close_file(&file);
}

static bool catch_up(ag_journal *journal, ag_error *err)
{
    struct stat status;
    if (journal->options.is_durable)
        revalidate(journal);
    bool is_same = journal->file >= 0 && ag_is_file_at(journal->file, journal->path) &&
                   !fstat(journal->file, &status) && status.st_size >= journal->offset && journal->offset;
    if (is_same)
        return status.st_size == journal->offset || read_records(journal, err);
    return open_file(journal, err) && read_heading(journal, err) && read_records(journal, err);
}

static bool take_lock(ag_journal *journal, ag_error *err)
{
    if (!ag_make_directory(journal->directory, err))
        return false;
    journal->lock = open(journal->lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int how = LOCK_EX | (journal->options.never_waits ? LOCK_NB : 0);
    if (journal->lock >= 0 && !TEMP_FAILURE_RETRY(flock(journal->lock, how)))
        return true;
    if (errno == EWOULDBLOCK)
        return ag_fail(err, AG_CONFLICT, "another process is using %s", journal->path);
    return ag_fail_errno(err, "cannot lock %s", journal->lock_path);
}

bool ag_journal_lock(ag_journal *journal, ag_error *err)
{
    if (take_lock(journal, err) && catch_up(journal, err))
        return true;
    ag_journal_unlock(journal);
    return false;
}

void ag_journal_unlock(ag_journal *journal)
{
    close_file(&journal->lock);
}

size_t ag_journal_count(const ag_journal *journal)
{
    return journal->count;
}

void ag_journal_add(ag_journal *journal, ag_str record)
{
    uint32_t length[2] = {(uint32_t)record.len};
    length[1] = length_checksum(length);
    uint64_t checksum = ag_stable_hash(record, 0);
    ag_buf_add(&journal->gathered, length, sizeof length);
    ag_buf_add(&journal->gathered, &checksum, sizeof checksum);
    ag_buf_add_str(&journal->gathered, record);
    journal->gathered_count++;
}

void ag_journal_add_value(ag_journal *journal, const ag_type *type, const void *value)
{
    ag_buf record = {0};
    ag_value_encode(type, value, &record);
    ag_journal_add(journal, ag_buf_str(&record));
    ag_buf_free(&record);
}

static bool finish_writing(ag_journal *journal, bool is_written, ag_error *err)
{
    if (is_written && !journal->options.is_durable) {
        journal->offset += (int64_t)journal->gathered.len;
        journal->count += journal->gathered_count;
    }
    ag_buf_free(&journal->gathered);
    journal->gathered = (ag_buf){0};
    journal->gathered_count = 0;
    return is_written && (!journal->options.is_durable || read_records(journal, err));
}

bool ag_journal_append(ag_journal *journal, ag_error *err)
{
    if (!journal->gathered_count)
        return true;
    /* Of a write that fails half way, the next lock keeps the whole records and drops the cut one. */
    bool is_written = ag_write_all(journal->file, ag_buf_str(&journal->gathered)) ||
                      ag_fail_errno(err, "cannot write %s", journal->path);
    return finish_writing(journal, is_written, err);
}

bool ag_journal_rewrite(ag_journal *journal, ag_error *err)
{
    return finish_writing(journal, replace_file(journal, &journal->gathered, err), err);
}
