#include "catalog/retention/choice.h"

#include "base/clock.h"
#include "catalog/listing/liveness.h"

/* A server or a stream can be silent for weeks, so silence alone never shows that its driver has gone. */
static bool is_over(ag_listing *listing, const ag_listed_log *log)
{
    return log->summary.end_time != AG_NONE || log->is_superseded || ag_listing_report(listing, log);
}

static int64_t age_of(const ag_listed_log *log, int64_t now)
{
    return now - AG_MAX(log->modified, ag_log_is_complete(log) ? INT64_MIN : log->grown_at);
}

/* Gives NULL if nothing speaks for the log. */
static const char *reason_to_spare(ag_listing *listing, const ag_listed_log *log, int64_t now)
{
    int64_t unfinished_age = ag_listing_options(listing)->retention.unfinished_age;
    if (log->inner.len || ag_str_ends(log->path, ".zip"))
        return "it is in a zip, which may hold other files";
    if (ag_log_is_complete(log))
        return NULL;
    if (ag_liveness_of(log, ag_abandoned_before(listing)) != AG_LOG_ABANDONED)
        return "it may still be growing";
    bool is_given_up = unfinished_age && age_of(log, now) > unfinished_age;
    return is_over(listing, log) || is_given_up ? NULL
                                                : "it has no end, so its driver may be alive: see --unfinished-after";
}

ag_expired_logs ag_expired_logs_in(ag_listing *listing, const ag_view *view, ag_arena *arena)
{
    const ag_retention *rules = &ag_listing_options(listing)->retention;
    AG_VEC(const ag_listed_log *) logs = {0};
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->log_count; i++)
            if (!ag_log_is_saved((*app)->logs[i]))
                AG_PUSH(logs, (*app)->logs[i]);
    AG_SORT(logs, ag_compare_log_ages);
    int64_t now = ag_now(), left = (int64_t)logs.count;
    ag_expired_logs expired = {0};
    AG_EACH (place, logs) {
        bool is_too_old = age_of(*place, now) > rules->max_age;
        const char *spared = reason_to_spare(listing, *place, now);
        if (!is_too_old && (spared || left <= rules->max_count))
            continue;
        left -= !spared;
        AG_APPEND(arena, expired,
                  (ag_expired_log){*place, spared,
                                   spared       ? spared
                                   : is_too_old ? "it is older than the maximum age"
                                                : "there are more logs than the maximum"});
    }
    free(logs.items);
    return expired;
}
