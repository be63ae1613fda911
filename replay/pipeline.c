/* There are no stages with threads of their own. Each thread does whatever is most urgent: it folds the oldest batch if
 * that is ready, or else cuts a piece from the earliest file that is free, and unpacks and parses it while the text is
 * still in its core's cache. Only cutting one file and folding are serial, and the load balances itself. */
#include "replay/pipeline.h"

#include <sched.h>

#include "base/thread.h"

enum {
    PIECE_SIZE = 256 << 10,
    MOST_BYTES_AHEAD = 6 << 20, /* in batches that wait to be folded */
    TURNS_BEFORE_SLEEP = 200,   /* another thread's cut ends sooner than a sleeper could be woken */
};

typedef struct slot {
    struct slot *next;
    bool is_parsed;
    int64_t offset;
    ag_batch batch;
} slot;

typedef struct {
    ag_decoder *decoder;
    slot *first, *last;
    int waiting;
    bool is_busy;
    ag_cut status;
    ag_error *failure;
} lane;

typedef struct {
    ag_pipeline *job;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes;
    lane *lanes;
    size_t folding_lane, bytes_ahead;
    bool is_folding, has_failed;
    slot *spare;
    ag_error err;
} run;

static void announce(run *r)
{
    atomic_fetch_add(&r->changes, 1);
    pthread_cond_broadcast(&r->changed);
}

static void await_change(run *r)
{
    unsigned seen = atomic_load(&r->changes);
    pthread_mutex_unlock(&r->lock);
    for (int turn = 0; turn < TURNS_BEFORE_SLEEP && atomic_load(&r->changes) == seen; turn++)
        sched_yield();
    pthread_mutex_lock(&r->lock);
    while (atomic_load(&r->changes) == seen)
        pthread_cond_wait(&r->changed, &r->lock);
}

static bool end_lane(run *r, lane *ended)
{
    if (ended->failure)
        r->err = *ended->failure;
    if (r->folding_lane + 1 < r->job->file_count || ended->failure) {
        ag_decoder_close(ended->decoder);
        ended->decoder = NULL;
    }
    return r->job->end_file(r->job->context, r->folding_lane, ended->status, &r->err);
}

/* This and the next are called with the lock, and release it while they work. They return whether there was work. */
static bool fold(run *r)
{
    lane *oldest = &r->lanes[r->folding_lane];
    slot *next = oldest->first;
    if (r->is_folding || (next ? !next->is_parsed : oldest->is_busy || oldest->status == AG_CUT_PIECE))
        return false;
    r->is_folding = true;
    pthread_mutex_unlock(&r->lock);
    bool is_well = next ? r->job->take_batch(r->job->context, r->folding_lane, &next->batch, next->offset, &r->err)
                        : end_lane(r, oldest);
    if (is_well && atomic_load(r->job->is_cancelled))
        is_well = ag_fail(&r->err, AG_UNAVAILABLE, "the replay was cancelled");
    pthread_mutex_lock(&r->lock);
    if (next) {
        oldest->first = next->next;
        oldest->waiting--;
        r->bytes_ahead -= next->batch.arena.held;
        next->next = r->spare;
        r->spare = next;
    } else
        r->folding_lane++;
    r->is_folding = false;
    r->has_failed = !is_well;
    announce(r);
    return true;
}

static lane *free_lane(run *r)
{
    size_t end = AG_MIN(r->job->file_count, r->folding_lane + (size_t)r->job->threads);
    for (size_t i = r->folding_lane; i < end; i++) {
        lane *candidate = &r->lanes[i];
        bool is_awaited = i == r->folding_lane && candidate->waiting < 2 * r->job->threads;
        if (!candidate->is_busy && candidate->status == AG_CUT_PIECE &&
            (is_awaited || r->bytes_ahead < MOST_BYTES_AHEAD))
            return candidate;
    }
    return NULL;
}

static bool read_piece(run *r, ag_piece *piece, ag_parser *parser)
{
    lane *from = free_lane(r);
    if (!from)
        return false;
    from->is_busy = true;
    pthread_mutex_unlock(&r->lock);
    ag_error err;
    if (!from->decoder)
        from->decoder = ag_decoder_open(&r->job->files[from - r->lanes], &err);
    ag_cut status = from->decoder ? ag_decoder_cut(from->decoder, piece, PIECE_SIZE, &err) : AG_CUT_FAILED;
    pthread_mutex_lock(&r->lock);
    from->is_busy = false;
    from->status = status;
    announce(r);
    if (status == AG_CUT_FAILED)
        *(from->failure = AG_NEW(ag_error)) = err;
    if (status != AG_CUT_PIECE)
        return true;

    slot *filled = r->spare ? r->spare : AG_NEW(slot);
    r->spare = filled->next;
    *filled = (slot){.offset = ag_decoder_offset(from->decoder), .batch = filled->batch};
    *(from->first ? &from->last->next : &from->first) = filled;
    from->last = filled;
    from->waiting++;
    pthread_mutex_unlock(&r->lock);
    ag_piece_unpack(piece);
    ag_batch_parse(&filled->batch, piece, parser);
    pthread_mutex_lock(&r->lock);
    filled->is_parsed = true;
    r->bytes_ahead += filled->batch.arena.held;
    announce(r);
    return true;
}

static void *work(void *argument)
{
    run *r = argument;
    ag_piece piece = {0};
    ag_parser parser = ag_parser_new(ag_every_event);
    pthread_mutex_lock(&r->lock);
    while (!r->has_failed && r->folding_lane < r->job->file_count)
        if (!fold(r) && !read_piece(r, &piece, &parser))
            await_change(r);
    pthread_mutex_unlock(&r->lock);
    ag_parser_free(&parser);
    ag_piece_free(&piece);
    return NULL;
}

static void free_slots(slot *first)
{
    for (slot *next; first; first = next) {
        next = first->next;
        ag_batch_free(&first->batch);
        free(first);
    }
}

bool ag_pipeline_run(ag_pipeline *pipeline, ag_error *err)
{
    AG_ASSERT(pipeline->file_count && pipeline->threads > 0);
    run r = {pipeline, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .is_folding = true};
    r.lanes = ag_alloc(pipeline->file_count * sizeof *r.lanes);
    r.lanes[0].decoder = pipeline->decoder;
    AG_VEC(pthread_t) threads = {0};
    for (int i = 0; i < pipeline->threads; i++)
        AG_PUSH(threads, ag_thread_start("replay", work, &r));

    bool is_prepared = pipeline->prepare(pipeline->context, &r.err);
    pthread_mutex_lock(&r.lock);
    r.is_folding = false;
    r.has_failed = !is_prepared;
    announce(&r);
    pthread_mutex_unlock(&r.lock);
    AG_EACH (thread, threads)
        pthread_join(*thread, NULL);

    pipeline->decoder = r.lanes[pipeline->file_count - 1].decoder;
    for (size_t i = 0; i < pipeline->file_count; i++) {
        if (i + 1 < pipeline->file_count)
            ag_decoder_close(r.lanes[i].decoder);
        free_slots(r.lanes[i].first);
        free(r.lanes[i].failure);
    }
    free_slots(r.spare);
    free(r.lanes);
    free(threads.items);
    if (r.has_failed)
        *err = r.err;
    return !r.has_failed;
}
