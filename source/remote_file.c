/* A file is cut into blocks by its size alone, so that all its readers ask for the same ones. They are small at both
 * ends, which are all that a listing reads, and large in between:
 *
 *     | 64K | 192K | 768K | 2M | 2M | ... | 448K | 64K |
 *
 * A reader that goes on in order holds blocks ahead of it, the more the further it has come. */
#include "source/remote_file.h"

#include "source/blocks.h"

enum {
    END_BLOCK = 64 << 10,
    TAIL = 512 << 10,
    HEAD = 1 << 20,
    MIDDLE_BLOCK = 2 << 20,
    MIN_RUN = 512 << 10, /* Prefetching starts after this many bytes have been read in order. */
    AHEAD_PER_BYTE_READ = 8,
    MAX_AHEAD = 32 << 20,
    MAX_HELD = MAX_AHEAD / MIDDLE_BLOCK + 8,
};

typedef struct {
    int64_t start, end;
    ag_block *block;
} span;

struct ag_remote_file {
    ag_source_version version;
    span held[MAX_HELD]; /* The first is the block last read, and the others follow it in the file. */
    int held_count;
    int64_t run_start, run_end;
};

static span span_at(int64_t size, int64_t offset)
{
    if (size <= 2 * (int64_t)END_BLOCK)
        return (span){0, size};
    int64_t last = size - END_BLOCK, tail = AG_MAX(size - TAIL, END_BLOCK);
    if (offset >= tail)
        return offset >= last ? (span){last, size} : (span){tail, last};
    span found = {0, END_BLOCK};
    while (offset >= found.end && found.end < HEAD)
        found = (span){found.end, found.end * 4};
    if (offset >= HEAD) {
        found.start = offset - (offset - HEAD) % MIDDLE_BLOCK;
        found.end = found.start + AG_MIN(MIDDLE_BLOCK, tail - found.start);
    }
    found.end = AG_MIN(found.end, tail);
    return found;
}

ag_remote_file *ag_remote_file_open(const ag_source_version *version)
{
    ag_remote_file *file = AG_NEW(ag_remote_file);
    file->version = *version;
    file->version.path = ag_strdup(version->path);
    file->version.etag = ag_strdup(version->etag ? version->etag : "");
    return file;
}

static void drop_first(ag_remote_file *file, bool discard)
{
    ag_block_release(file->held[0].block, discard ? AG_BLOCK_DISCARD : AG_BLOCK_CACHE);
    memmove(file->held, file->held + 1, (size_t)--file->held_count * sizeof(span));
}

/* The block in use may be wanted again, as by the next member of a zip. */
static void drop_all(ag_remote_file *file, bool keeps_first)
{
    for (; file->held_count; keeps_first = false)
        drop_first(file, !keeps_first);
}

void ag_remote_file_close(ag_remote_file *file)
{
    drop_all(file, true);
    free((char *)file->version.path);
    free((char *)file->version.etag);
    free(file);
}

static void hold(ag_remote_file *file, span next)
{
    next.block = ag_block_hold(&file->version, next.start, next.end, file->held_count > 0);
    file->held[file->held_count++] = next;
}

/* A large block that is entered in its middle is fetched only from there on. */
static span span_from(const ag_remote_file *file, int64_t offset)
{
    span found = span_at(file->version.size, offset);
    if (found.end - found.start <= 2 * (int64_t)END_BLOCK || offset == found.start)
        return found;
    bool has_jumped = offset == file->run_start; /* A seek may be only for a zip's header. */
    return (span){offset, has_jumped ? AG_MIN(offset + END_BLOCK, found.end) : found.end};
}

static void hold_ahead(ag_remote_file *file, int64_t until)
{
    while (file->held_count < MAX_HELD && file->held[file->held_count - 1].end < until && ag_blocks_have_room())
        hold(file, span_from(file, file->held[file->held_count - 1].end));
}

/* Makes the block at an offset the first that is held. */
static void move_to(ag_remote_file *file, int64_t offset)
{
    if (offset != file->run_end)
        file->run_start = offset;
    int64_t run = offset - file->run_start;
    if (file->held_count && offset < file->held[0].start)
        drop_all(file, true);
    while (file->held_count && offset >= file->held[0].end)
        drop_first(file, run > HEAD);
    if (!file->held_count)
        hold(file, span_from(file, offset));
    int64_t ahead = AG_MIN(run, MAX_AHEAD / AHEAD_PER_BYTE_READ) * AHEAD_PER_BYTE_READ;
    if (run >= MIN_RUN)
        hold_ahead(file, offset + AG_MIN(ahead, file->version.size - offset));
}

int64_t ag_remote_file_read(ag_remote_file *file, int64_t offset, void *bytes, size_t count, ag_error *err)
{
    size_t done = 0;
    while (done < count && offset < file->version.size) {
        move_to(file, offset);
        ag_str block = ag_block_bytes(file->held[0].block, err);
        if (!block.ptr) {
            drop_all(file, false);
            return -1;
        }
        ag_str part = ag_str_head(ag_str_from(block, (size_t)(offset - file->held[0].start)), count - done);
        memcpy((char *)bytes + done, part.ptr, part.len);
        done += part.len;
        file->run_end = offset += (int64_t)part.len;
    }
    if (offset >= file->version.size) /* The replay of a running application keeps its file open. */
        drop_all(file, true);
    return (int64_t)done;
}

void ag_remote_file_prefetch(const ag_source_version *version, int64_t offset, int64_t count)
{
    for (int64_t at = offset; at < version->size && at - offset < count && ag_blocks_have_room();) {
        span next = span_at(version->size, at);
        ag_block_release(ag_block_hold(version, next.start, next.end, true), AG_BLOCK_CACHE);
        at = next.end;
    }
}
