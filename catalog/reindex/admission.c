#include "catalog/reindex/admission.h"

#include "base/clock.h"
#include "catalog/listing/examine.h"
#include "replay/codec/decoder.h"

enum { PIECE_SIZE = 256 << 10 };

/* Stops once it is past the limit. What cannot be read counts for nothing here; its replay reports it. */
static int64_t count_lines(const ag_log_file *file, int64_t limit)
{
    ag_error err = {0};
    ag_piece piece = {0};
    ag_decoder *decoder = ag_decoder_open(file, &err);
    int64_t count = 0;
    bool is_in_line = false;
    while (decoder && count <= limit && ag_decoder_read(decoder, &piece, PIECE_SIZE, &err) == AG_READ_PIECE) {
        ag_piece_unpack(&piece);
        const char *end = ag_buf_str(&piece.text).ptr + piece.text.len;
        for (const char *at = end - piece.text.len; at < end;) {
            const char *line_end = memchr(at, '\n', (size_t)(end - at));
            count += !is_in_line;
            is_in_line = !line_end;
            at = line_end ? line_end + 1 : end;
        }
    }
    ag_piece_free(&piece);
    ag_decoder_close(decoder);
    return count;
}

/* Nothing but decoding a log tells how many events it has. */
static int64_t count_events(const ag_listed_log *listed, int64_t limit)
{
    ag_arena arena = {0};
    ag_error err = {0};
    ag_log log;
    int64_t count = 0;
    if (ag_log_on_disk(listed->path, listed->inner, &arena, &log, &err))
        AG_EACH (part, log.parts)
            count += count_lines(part, limit - count);
    ag_arena_free(&arena);
    return count;
}

static bool is_too_early(const ag_read_limit *limit, const ag_reindex_queue *queue)
{
    return queue->latest - queue->committed < limit->min_files &&
           ag_now() - ag_reindex_queue_item_at(queue, queue->committed)->queued < limit->max_delay;
}

int64_t ag_admit(const ag_read_limit *limit, const ag_reindex_queue *queue, ag_listing *listing, bool may_wait)
{
    int64_t start = queue->committed, end = start, bytes = 0, events = 0;
    if (start == queue->latest || (may_wait && is_too_early(limit, queue)))
        return start;
    const ag_view *view = ag_listing_view(listing);
    for (; end < queue->latest && (!limit->max_files || end - start < limit->max_files); end++) {
        const ag_reindex_queue_item *item = ag_reindex_queue_item_at(queue, end);
        const ag_listed_log *log = ag_listing_attempt(listing, item->app_id, item->attempt_id);
        if (log && limit->max_bytes && (bytes += log->size) > limit->max_bytes)
            break;
        if (log && limit->max_events && (events += count_events(log, limit->max_events - events)) > limit->max_events)
            break;
    }
    ag_listing_release(listing, view);
    return AG_MAX(end, start + 1);
}
