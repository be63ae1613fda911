#include "catalog/listing/liveness.h"

#include "base/clock.h"

/* A server or a stream can take days to fill a part of a rolling log. */
enum { HIDDEN_GROWTH_MILLIS = 7 * 24 * 60 * 60 * 1000 };

int64_t ag_abandoned_before(const ag_listing *listing)
{
    return ag_now() - ag_listing_options(listing)->abandon_after;
}

ag_liveness ag_liveness_of(const ag_listed_log *log, int64_t abandoned_before)
{
    if (ag_log_is_complete(log))
        return AG_LOG_COMPLETE;
    if (log->is_superseded)
        return AG_LOG_ABANDONED;
    /* A modification time may come from a wrong clock, or not move until the file is closed. */
    int64_t silence = abandoned_before - AG_MAX(log->modified, log->grown_at);
    if (silence > 0)
        return log->hides_growth && silence < HIDDEN_GROWTH_MILLIS ? AG_LOG_SILENT : AG_LOG_ABANDONED;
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
