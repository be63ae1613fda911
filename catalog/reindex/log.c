#include "catalog/reindex/log.h"

#include "catalog/cache/evict.h"
#include "catalog/cache/shared.h"

bool ag_is_published(ag_store_dir *dir, const ag_listed_log *log)
{
    if (!dir->shared)
        return true;
    ag_shared_key key = ag_shared_key_of(log, log->identity);
    return ag_shared_find(dir, &key, &(ag_source_entry){0}, &(ag_error){0});
}

static ag_reindex_result run_job(ag_listing *listing, ag_store_job *job, ag_reindexed_log *done)
{
    if (!ag_store_job_run(job, listing))
        return job->err.code == AG_NOT_FOUND ? AG_REINDEX_SKIPPED : AG_REINDEX_FAILED;
    if (job->origin == AG_STORE_OPENED)
        return AG_REINDEX_CURRENT;
    done->events = ag_store_meta_of(job->held->store)->report.events_read;
    done->problems = ag_store_meta_of(job->held->store)->report.problem_count;
    return job->origin == AG_STORE_FETCHED ? AG_REINDEX_FETCHED : AG_REINDEX_BUILT;
}

/* An old store is read through before it is published, since the bundle's checksum would cover any damage in it. */
static ag_reindex_result verify_or_rebuild(ag_listing *listing, ag_store_job *job, ag_reindexed_log *done)
{
    if (ag_store_verify(job->held->store, &job->err))
        return AG_REINDEX_PUBLISHED;
    if (job->err.code == AG_CORRUPT)
        ag_held_store_mark_damaged(job->held);
    ag_store_job_reset(job);
    job->built_after = INT64_MAX;
    return run_job(listing, job, done);
}

void ag_reindex_log(ag_listing *listing, ag_store_job job, bool publishes_only, ag_reindexed_log *done, ag_error *err)
{
    ag_store_dir *dir = job.dir;
    if (publishes_only && !job.built_after)
        job.built_after = 1; /* Any store that was built here will do, but none is fetched. */
    done->result = run_job(listing, &job, done);
    if (done->result == AG_REINDEX_CURRENT && dir->shared && (job.built_after || !ag_is_published(dir, job.listed)))
        done->result = verify_or_rebuild(listing, &job, done);
    bool is_built = done->result == AG_REINDEX_BUILT;
    if (dir->shared && (is_built || done->result == AG_REINDEX_PUBLISHED) &&
        !ag_shared_publish(dir, job.listed, job.held, &job.err))
        done->result = AG_REINDEX_FAILED;
    *err = job.err;
    ag_store_job_reset(&job);
    if (is_built && publishes_only)
        ag_store_dir_evict(dir, ag_store_name_of(job.listed).text);
    ag_store_dir_maintain(dir);
}
