#include "catalog/open/store_job.h"

#include "base/log.h"
#include "base/thread.h"
#include "catalog/cache/evict.h"
#include "catalog/listing/examine.h"
#include "catalog/open/usage.h"
#include "source/traits.h"

enum { MAX_REPLAYS = 3, MAX_LOG_BYTES_IN_MEMORY = 32 << 20 };

static bool locate(ag_store_job *job)
{
    if (!ag_listed_log_on_disk(job->listed, &job->arena, &job->log, &job->err))
        return false;
    job->err.code = AG_OK;
    return true;
}

static bool is_previous_damaged(const ag_store_job *job)
{
    return job->previous && job->previous->is_damaged;
}

static bool open_stored(ag_store_job *job, int64_t identity)
{
    ag_directory_name name = ag_store_name_of(job->listed);
    ag_store_label label;
    ag_error err = {0};
    if (is_previous_damaged(job) ||
        (job->built_after &&
         !(ag_store_dir_read_label(job->dir, name.text, &job->arena, &label) && label.built > job->built_after)))
        return false;
    ag_held_store *held = ag_store_dir_open(job->dir, name.text, &err);
    if (!held && err.code != AG_NOT_FOUND)
        ag_log_message(AG_WARNING, "%s needs a new store: %s", job->listed->path.ptr, err.message);
    if (held && ag_store_meta_of(held->store)->log_identity == identity)
        job->held = held;
    else
        ag_held_store_release(held);
    return job->held;
}

static bool keep_previous(ag_store_job *job)
{
    ag_held_store *previous = job->previous;
    bool is_current = previous && !previous->is_damaged && (previous->lock >= 0 || (job->draft && job->follows)) &&
                      ag_store_meta_of(previous->store)->log_identity == (int64_t)job->log.identity;
    if (is_current)
        job->held = ag_held_store_retain(previous);
    return is_current;
}

/* An outage ends the job, and leaves the draft to go on later. After any other failure the draft is dropped. */
static bool continue_draft(ag_store_job *job)
{
    ag_error err = {0};
    /* A replay compares only two samples of what it has read, and another run's log may agree in both. */
    bool may_continue = job->draft && !job->head_changed && !is_previous_damaged(job);
    if (may_continue && ag_draft_follow(job->draft, &job->log, &err)) {
        job->held =
            job->follows ? ag_draft_snapshot(job->draft, &err) : ag_draft_publish(job->draft, job->listed, &err);
    } else if (err.code == AG_UNAVAILABLE) {
        job->err = err;
        return true;
    }
    if (!job->held || !job->follows) {
        ag_draft_free(job->draft);
        job->draft = NULL;
    }
    return job->held;
}

/* While a request's job waits for the network, its pool goes on opening the stores that are here. */
static bool run_step(ag_store_job *job, bool (*step)(ag_store_job *), bool uses_network)
{
    bool blocks = uses_network && job->is_for_request;
    if (blocks)
        ag_pool_block_begin();
    bool is_done = step(job);
    if (blocks)
        ag_pool_block_end();
    return is_done;
}

static bool reuse_local(ag_store_job *job)
{
    return !locate(job) || keep_previous(job) || continue_draft(job) || open_stored(job, (int64_t)job->log.identity);
}

static bool fetch(ag_store_job *job)
{
    if ((job->held = ag_store_dir_fetch(job->dir, job->listed, &job->log, job->how.is_temporary)))
        job->origin = AG_STORE_FETCHED;
    return job->held;
}

bool ag_store_job_reuse(ag_store_job *job)
{
    bool is_costly = ag_source_traits_of(job->listed->path.ptr).has_costly_requests;
    bool may_fetch = job->dir->shared && !job->follows && !job->built_after && !is_previous_damaged(job);
    /* A remote log is taken to be as it was listed, so that its store answers without a request, and in an outage. */
    return (is_costly && !job->draft && open_stored(job, job->listed->identity)) ||
           run_step(job, reuse_local, is_costly) || (may_fetch && run_step(job, fetch, true));
}

static bool replay_once(ag_store_job *job)
{
    ag_draft *draft = ag_draft_start(job->dir, job->listed, &job->log, job->how, &job->err);
    if (draft && (job->follows || job->how.is_temporary))
        job->held = ag_draft_snapshot(draft, &job->err);
    else if (draft)
        job->held = ag_draft_publish(draft, job->listed, &job->err);
    if (job->held && job->follows)
        job->draft = draft;
    else
        ag_draft_free(draft);
    return job->held;
}

/* A store that outgrows memory moves to the disk. Only one that will be kept may evict others from a full disk. */
static bool find_more_room(ag_store_job *job)
{
    enum { MIN_ROOM = 1 << 20, LOG_BYTES_PER_STORE_BYTE = 4 };
    if (!job->how.is_temporary)
        return ag_store_dir_make_room(job->dir, MIN_ROOM + job->log.size / LOG_BYTES_PER_STORE_BYTE);
    bool was_in_memory = job->how.is_in_memory;
    job->how.is_in_memory = false;
    return was_in_memory;
}

/* A remote log may be replaced while it is read. */
void ag_store_job_replay(ag_store_job *job)
{
    job->origin = AG_STORE_REPLAYED;
    job->how.is_in_memory = job->how.is_temporary && job->listed->size <= MAX_LOG_BYTES_IN_MEMORY;
    for (int tries = 1; job->log.path || locate(job); tries++) {
        if (replay_once(job) || (job->err.code == AG_NO_SPACE && find_more_room(job) && replay_once(job)))
            return;
        if (job->err.code != AG_NOT_FOUND)
            return;
        if (tries == MAX_REPLAYS) {
            if (ag_source_traits_of(job->log.path).has_outages) /* The log is there, so the client should ask again. */
                job->err.code = AG_UNAVAILABLE;
            return;
        }
        job->log.path = NULL;
    }
}

/* The summary reads all tasks, so it may be the first to find damage. */
static bool summarise(ag_store_job *job, ag_listing *listing)
{
    if (ag_keep_usage(listing, job->listed, job->held->store, &job->err)) {
        if (job->held->lock >= 0)
            ag_listing_note_store(listing, job->listed, ag_store_meta_of(job->held->store));
        return true;
    }
    if (job->err.code == AG_CORRUPT)
        ag_held_store_mark_damaged(job->held);
    return false;
}

bool ag_store_job_run(ag_store_job *job, ag_listing *listing)
{
    if (!ag_store_job_reuse(job))
        ag_store_job_replay(job);
    if (!job->held)
        return false;
    if (job->last_used && job->origin != AG_STORE_OPENED)
        ag_held_store_touch(job->held, job->last_used);
    if (summarise(job, listing))
        return true;
    if (job->origin == AG_STORE_REPLAYED || job->err.code != AG_CORRUPT)
        return false;
    ag_store_job_reset(job);
    job->built_after = INT64_MAX;
    return ag_store_job_run(job, listing);
}

void ag_store_job_reset(ag_store_job *job)
{
    ag_held_store_release(job->held);
    ag_arena_free(&job->arena);
    job->held = NULL;
    job->origin = AG_STORE_OPENED;
    job->log = (ag_log){0};
    job->arena = (ag_arena){0};
    job->err.code = AG_OK;
}

bool ag_has_current_store(ag_listing *listing, ag_store_dir *dir, const ag_listed_log *listed)
{
    ag_store_job job = {.dir = dir, .listed = listed};
    bool is_sound = open_stored(&job, listed->identity) && summarise(&job, listing);
    ag_store_job_reset(&job);
    return is_sound;
}
