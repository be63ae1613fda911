#include "catalog/listing/roots.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/log.h"
#include "source/traits.h"

struct ag_roots {
    pthread_mutex_t lock;
    size_t count;
    ag_root_state states[];
};

ag_roots *ag_roots_new(ag_paths paths)
{
    ag_roots *roots = ag_alloc(sizeof *roots + paths.count * sizeof(ag_root_state));
    pthread_mutex_init(&roots->lock, NULL);
    AG_EACH (path, paths)
        roots->states[roots->count++].path = *path;
    return roots;
}

void ag_roots_free(ag_roots *roots)
{
    for (size_t i = 0; i < roots->count; i++)
        free((char *)roots->states[i].problem);
    free(roots);
}

void ag_roots_note_scan(ag_roots *roots, size_t index, int64_t millis, const ag_error *outcome)
{
    ag_root_state *state = &roots->states[index];
    pthread_mutex_lock(&roots->lock);
    bool had_problem = state->problem;
    free((char *)state->problem);
    state->problem = outcome->code ? ag_strdup(outcome->message) : NULL;
    state->is_in_outage = outcome->code && ag_source_traits_of(state->path).has_outages;
    state->scans++;
    state->failed_scans += outcome->code != AG_OK;
    state->scan_millis = millis;
    if (!outcome->code) {
        state->last_good_scan = ag_now();
        state->problem_since = 0;
    } else if (!had_problem)
        state->problem_since = ag_now();
    pthread_mutex_unlock(&roots->lock);
    if (outcome->code && !had_problem)
        ag_log_message(AG_WARNING, "%s", outcome->message);
    else if (!outcome->code && had_problem)
        ag_log_message(AG_INFO, "%s can be listed again", state->path);
}

ag_root_states ag_roots_read(ag_roots *roots, ag_arena *arena)
{
    ag_root_states copy = {0};
    pthread_mutex_lock(&roots->lock);
    for (size_t i = 0; i < roots->count; i++) {
        ag_root_state state = roots->states[i];
        state.problem = ag_arena_str(arena, ag_str_of(state.problem)).ptr;
        AG_APPEND(arena, copy, state);
    }
    pthread_mutex_unlock(&roots->lock);
    return copy;
}
