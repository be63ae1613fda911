/* Moving data between cores costs more than parsing it, so work stays where its data is:
 *
 * - A thread that gathers independent blocks, or reads plain text, also unpacks and parses them itself.
 * - A file that can only be decoded as a stream has one owner, which keeps the codec's window in its cache and leaves
 *   the text for others to parse. It parses its pieces itself whenever they fall behind.
 * - One thread folds, and so keeps the application's state in its cache. In between it parses like any other.
 *
 * Threads with nothing to do begin on later files of a rolling log. */
#include "replay/pipeline.h"

#include <sched.h>

#include "base/thread.h"

enum {
    PIECE_SIZE = 256 << 10,
    MAX_BYTES_AHEAD = 6 << 20, /* It bounds the batches that wait to be folded. */
    MAX_UNPARSED = 12,         /* So many pieces let a stream's owner go on while the folder writes a block. */
    SPINS_BEFORE_SLEEP = 200,  /* The next piece comes sooner than a sleeper could be woken. */
};

typedef struct slot {
    struct slot *next;
    ag_piece *piece; /* This is NULL once the piece is parsed. */
    int64_t offset;
    ag_batch batch;
} slot;

typedef struct worker worker;

typedef struct {
    ag_decoder *decoder;
    slot *first, *last;
    int waiting;
    bool is_busy;
    const worker *owner;
    ag_read_status status;
    ag_error *failure;
} lane;

typedef struct {
    ag_pipeline *job;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes;
    lane *lanes;
    size_t folding_lane, bytes_ahead;
    int threads; /* how many could be started */
    int folder;  /* a worker's number; -1 until the job is prepared */
    bool has_failed;
    AG_VEC(slot *) unparsed; /* oldest first */
    AG_VEC(ag_piece *) spare_pieces;
    slot *spare_slots;
    ag_error err;
} run;

struct worker {
    run *run;
    int number;
    ag_thread thread;
    ag_parser parser;
    ag_piece *piece; /* Each worker reuses one piece, which stays in its core's cache. */
};

static void notify(run *r)
{
    atomic_fetch_add(&r->changes, 1);
    pthread_cond_broadcast(&r->changed);
}

static void await_change(run *r)
{
    unsigned seen = atomic_load(&r->changes);
    pthread_mutex_unlock(&r->lock);
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP && atomic_load(&r->changes) == seen; spin++)
        sched_yield();
    pthread_mutex_lock(&r->lock);
    while (atomic_load(&r->changes) == seen)
        pthread_cond_wait(&r->changed, &r->lock);
}

static bool end_lane(run *r, lane *ended)
{
    if (ended->failure)
        r->err = *ended->failure;
    if (!r->job->end_file(r->job->context, r->folding_lane, ended->status, &r->err))
        return false;
    if (r->folding_lane + 1 < r->job->file_count || ended->failure) {
        ag_decoder_close(ended->decoder);
        ended->decoder = NULL;
    }
    return true;
}

/* These are called with the lock, and release it while they work. They return whether there was work. */

static bool fold(const worker *self)
{
    run *r = self->run;
    lane *oldest = &r->lanes[r->folding_lane];
    slot *next = oldest->first;
    if (r->folder != self->number || (next ? next->piece != NULL : oldest->is_busy || oldest->status == AG_READ_PIECE))
        return false;
    pthread_mutex_unlock(&r->lock);
    bool is_ok = next ? r->job->take_batch(r->job->context, r->folding_lane, &next->batch, next->offset, &r->err)
                      : end_lane(r, oldest);
    if (is_ok && atomic_load(r->job->is_cancelled))
        is_ok = ag_fail(&r->err, AG_UNAVAILABLE, "the replay was cancelled");
    pthread_mutex_lock(&r->lock);
    if (next) {
        oldest->first = next->next;
        oldest->waiting--;
        r->bytes_ahead -= next->batch.arena.held;
        next->next = r->spare_slots;
        r->spare_slots = next;
    } else
        r->folding_lane++;
    r->has_failed = !is_ok;
    notify(r);
    return true;
}

static void parse(worker *self, slot *filled)
{
    run *r = self->run;
    pthread_mutex_unlock(&r->lock);
    ag_piece_unpack(filled->piece);
    ag_batch_parse(&filled->batch, filled->piece, &self->parser);
    pthread_mutex_lock(&r->lock);
    if (filled->piece != self->piece)
        AG_PUSH(r->spare_pieces, filled->piece);
    filled->piece = NULL;
    r->bytes_ahead += filled->batch.arena.held;
    notify(r);
}

static bool parse_waiting(worker *self)
{
    run *r = self->run;
    if (!r->unparsed.count)
        return false;
    slot *oldest = r->unparsed.items[0];
    memmove(r->unparsed.items, r->unparsed.items + 1, --r->unparsed.count * sizeof(slot *));
    parse(self, oldest);
    return true;
}

static lane *lane_to_read(run *r, const worker *owner)
{
    size_t end = AG_MIN(r->job->file_count, r->folding_lane + (size_t)r->threads);
    for (size_t i = r->folding_lane; i < end; i++) {
        lane *candidate = &r->lanes[i];
        bool is_awaited = i == r->folding_lane && candidate->waiting < 2 * (MAX_UNPARSED + r->threads);
        if (candidate->owner == owner && !candidate->is_busy && candidate->status == AG_READ_PIECE &&
            (is_awaited || r->bytes_ahead < MAX_BYTES_AHEAD))
            return candidate;
    }
    return NULL;
}

static slot *add_slot(run *r, lane *to, ag_piece *piece)
{
    slot *added = r->spare_slots ? r->spare_slots : AG_NEW(slot);
    r->spare_slots = added->next;
    *added = (slot){NULL, piece, ag_decoder_offset(to->decoder), added->batch};
    *(to->first ? &to->last->next : &to->first) = added;
    to->last = added;
    to->waiting++;
    return added;
}

static ag_piece *spare_piece(run *r)
{
    return r->spare_pieces.count ? r->spare_pieces.items[--r->spare_pieces.count] : AG_NEW(ag_piece);
}

/* Ordinary stores to a buffer that another core has read wait for that core, line by line. So the owner decodes into
 * its own piece, and hands on a copy that is written straight to memory. */
static void hand_over(worker *self, slot *filled)
{
    run *r = self->run;
    pthread_mutex_unlock(&r->lock);
    ag_buf_set_for_other_core(&filled->piece->text, ag_buf_str(&self->piece->text));
    filled->piece->damage = self->piece->damage;
    filled->piece->packed.len = 0;
    pthread_mutex_lock(&r->lock);
    AG_PUSH(r->unparsed, filled);
    notify(r);
}

static bool read_piece(worker *self, lane *from)
{
    run *r = self->run;
    if (!from)
        return false;
    from->is_busy = true;
    pthread_mutex_unlock(&r->lock);
    ag_error err;
    if (!from->decoder) {
        size_t file = (size_t)(from - r->lanes);
        ag_log_files_prefetch(&r->job->files[file], r->job->file_count - file);
        from->decoder = ag_decoder_open(&r->job->files[file], &err);
    }
    int64_t offset = from->decoder ? ag_decoder_offset(from->decoder) : 0;
    ag_read_status status =
        from->decoder ? ag_decoder_read(from->decoder, self->piece, PIECE_SIZE, &err) : AG_READ_FAILED;
    pthread_mutex_lock(&r->lock);
    from->is_busy = false;
    from->status = status;
    notify(r);
    if (status == AG_READ_FAILED)
        *(from->failure = AG_NEW(ag_error)) = err;
    if (status != AG_READ_PIECE)
        return true;

    bool was_streamed = r->threads > 1 && !self->piece->packed.len &&
                        (int64_t)self->piece->text.len > ag_decoder_offset(from->decoder) - offset;
    bool is_awaited = from == &r->lanes[r->folding_lane];
    from->owner = was_streamed ? self : NULL;
    if (was_streamed && is_awaited && r->folder == self->number)
        r->folder = (r->folder + 1) % r->threads;
    if (was_streamed && is_awaited && r->unparsed.count < MAX_UNPARSED)
        hand_over(self, add_slot(r, from, spare_piece(r)));
    else
        parse(self, add_slot(r, from, self->piece));
    return true;
}

static void *work(void *argument)
{
    worker *self = argument;
    run *r = self->run;
    pthread_mutex_lock(&r->lock);
    while (!r->has_failed && r->folding_lane < r->job->file_count)
        if (!fold(self) && !read_piece(self, lane_to_read(r, self)) && !parse_waiting(self) &&
            !read_piece(self, lane_to_read(r, NULL)))
            await_change(r);
    pthread_mutex_unlock(&r->lock);
    return NULL;
}

/* If no thread can be had, the caller's becomes the only worker. */
static void start_workers(run *r, worker *workers)
{
    ag_thread_options options = {"replay", AG_DEEP_STACK, .is_optional = true};
    pthread_mutex_lock(&r->lock);
    while (r->threads < r->job->threads &&
           ag_thread_start(&workers[r->threads].thread, options, work, &workers[r->threads], &(ag_error){0}))
        r->threads++;
    r->threads = AG_MAX(r->threads, 1);
    pthread_mutex_unlock(&r->lock);
}

static void free_piece(ag_piece *piece)
{
    if (piece)
        ag_piece_free(piece);
    free(piece);
}

static void free_slots(slot *first)
{
    for (slot *next; first; first = next) {
        next = first->next;
        free_piece(first->piece);
        ag_batch_free(&first->batch);
        free(first);
    }
}

bool ag_pipeline_run(ag_pipeline *pipeline, ag_error *err)
{
    AG_ASSERT(pipeline->file_count && pipeline->threads > 0);
    run r = {pipeline, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .folder = -1};
    r.lanes = ag_alloc(pipeline->file_count * sizeof *r.lanes);
    r.lanes[0].decoder = pipeline->decoder;
    worker *workers = ag_alloc((size_t)pipeline->threads * sizeof *workers);
    for (int i = 0; i < pipeline->threads; i++)
        workers[i] = (worker){&r, i, .parser = ag_parser_new(ag_every_event), .piece = AG_NEW(ag_piece)};
    start_workers(&r, workers);

    bool is_prepared = pipeline->prepare(pipeline->context, &r.err);
    pthread_mutex_lock(&r.lock);
    r.folder = 0;
    r.has_failed = !is_prepared;
    notify(&r);
    pthread_mutex_unlock(&r.lock);
    if (!workers[0].thread.is_started)
        work(&workers[0]);
    for (int i = 0; i < pipeline->threads; i++) {
        ag_thread_join(&workers[i].thread);
        ag_tree_parser_free(&workers[i].parser.tree);
        free_piece(workers[i].piece);
    }

    size_t last_ended = r.folding_lane ? r.folding_lane - 1 : 0;
    pipeline->decoder = r.lanes[last_ended].decoder;
    for (size_t i = 0; i < pipeline->file_count; i++) {
        if (i != last_ended)
            ag_decoder_close(r.lanes[i].decoder);
        free_slots(r.lanes[i].first);
        free(r.lanes[i].failure);
    }
    free_slots(r.spare_slots);
    AG_EACH (piece, r.spare_pieces)
        free_piece(*piece);
    free(r.spare_pieces.items);
    free(r.unparsed.items);
    free(r.lanes);
    free(workers);
    if (r.has_failed)
        *err = r.err;
    return !r.has_failed;
}
