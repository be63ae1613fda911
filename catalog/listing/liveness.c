#include "catalog/listing/liveness.h"

#include "base/clock.h"

int64_t ag_abandoned_before(const ag_listing *listing)
{
    return ag_now() - ag_listing_options(listing)->abandon_after;
}

ag_liveness ag_liveness_of(const ag_listed_log *log, int64_t abandoned_before)
{
    if (ag_log_is_complete(log))
        return AG_LOG_COMPLETE;
    if (log->modified < abandoned_before)
        return AG_LOG_ABANDONED;
    /* Not every writer marks a running log by its name. */
    return (log->in_progress || log->has_grown) && !ag_log_is_saved(log) ? AG_LOG_GROWING : AG_LOG_SILENT;
}

bool ag_clocks_run(const ag_listed_log *log, int64_t abandoned_before)
{
    return ag_log_is_growing(log, abandoned_before) && (log->has_grown || ag_run_last_time(log) >= abandoned_before);
}

int64_t ag_run_last_time(const ag_listed_log *log)
{
    return ag_or(log->summary.end_time, AG_MAX(log->summary.last_event_time, log->head.start_time));
}
