/* Weighs what a log says of its run against what is known from outside it. Every outcome that is shown comes from here.
 */
#pragma once

#include "schemas/outcome.h"

typedef enum {
    AG_RUN_IS_LIVE,     /* Its log grows. */
    AG_RUN_MAY_BE_LIVE, /* Its log was written lately, with no other sign of life. */
    AG_RUN_IS_OVER,
} ag_run_life;

enum { AG_MAX_EARLIER_RUNS = 8 };

typedef struct {
    ag_run_life life;
    bool has_end_event, has_recent_events;
    bool has_later_attempt;
    const ag_exit_report *report;                  /* It may be NULL. */
    const ag_ending *earlier[AG_MAX_EARLIER_RUNS]; /* These are the latest good runs of the same job. */
    size_t earlier_count;
} ag_circumstances;

static inline bool ag_verdict_is_good(ag_verdict verdict)
{
    return verdict <= AG_VERDICT_CANCELLED;
}

/* Leaves out `reason` and `cause`, so it is cheap enough to filter a large listing by. */
ag_standing ag_weigh(const ag_ending *ending, const ag_circumstances *around);

/* The texts are constants, the ending's own, or in the arena. */
ag_standing ag_weigh_in_words(const ag_ending *ending, const ag_circumstances *around, ag_arena *arena);
