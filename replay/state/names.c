/* The store's index of names serves requests. A replay keeps the hashes in memory as well, because it looks one up for
 * nearly every event, and a seek in a store that is being written visits each of its files. */
#include "replay/state/live.h"

static int64_t key_of(ag_subject subject, ag_str name, ag_str scope)
{
    return (int64_t)ag_stable_hash(scope, ag_stable_hash(name, subject));
}

void ag_name_give(ag_state *state, ag_subject subject, ag_str name, ag_str scope, int64_t number)
{
    ag_map_put_id(&state->names, key_of(subject, name, scope))->number = number;
    ag_name_write(state->writer, subject, name, number);
}

int64_t ag_name_bearer(const ag_state *state, ag_subject subject, ag_str name, ag_str scope)
{
    const ag_map_entry *entry = name.ptr ? ag_map_find_id(&state->names, key_of(subject, name, scope)) : NULL;
    return entry ? entry->number : AG_NONE;
}
