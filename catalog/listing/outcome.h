/* Says how a listed attempt stands. Whatever shows or filters by an outcome asks here. */
#pragma once

#include "base/map.h"
#include "catalog/listing/liveness.h"
#include "insight/cause/standing.h"
#include "store/reader.h"

typedef struct {
    ag_listing *listing;
    const ag_view *view; /* It has the earlier runs of each job. */
    int64_t abandoned_before;
    /* If it is set, it is asked for the ending of each log that is needed and has no summary. It may give NULL. */
    const ag_ending *(*read_ending)(void *context, const ag_listed_log *log);
    void *ending_context;
} ag_outcome_context;

static inline ag_outcome_context ag_outcome_context_of(ag_listing *listing, const ag_view *view)
{
    return (ag_outcome_context){listing, view, ag_abandoned_before(listing)};
}

/* Leaves out the texts. */
ag_standing ag_standing_of(ag_outcome_context context, const ag_listed_log *log);

/* For a caller that may ask of a large part of the listing. Zeroed is empty. */
typedef struct {
    size_t asked;
    ag_map of_log;
} ag_standings;

/* The same as ag_standing_of. Once it has been asked of many, it judges all at once, which is ten times faster. */
ag_standing ag_standing_among_many(ag_outcome_context context, const ag_listed_log *log, ag_standings *known);
void ag_standings_free(ag_standings *known);

/* Whether the run is one to measure others by. */
static inline bool ag_standing_is_good(const ag_standing *standing)
{
    return ag_outcome_is_good(standing->outcome) && standing->confidence != AG_UNSURE;
}

/* Texts are the log's own, or in the arena. */
ag_run ag_run_of(ag_outcome_context context, const ag_listed_log *log, ag_arena *arena);

/* These two go by the log's store, which may know more than the listing does yet. The run is never provisional. */
ag_circumstances ag_stored_circumstances(ag_outcome_context context, const ag_listed_log *log, const ag_store *store);
ag_run ag_stored_run_of(ag_outcome_context context, const ag_listed_log *log, ag_reader *reader);

/* A hash of the log's record and of everything else that the functions above would take into account for it. */
uint64_t ag_outcome_fingerprint(ag_outcome_context context, const ag_listed_log *log);
