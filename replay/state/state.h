/* Folds events, in log order, into the records of a store, by the rules of Spark's listeners.
 * Only running work is held in memory: a record is written when it can change no more. */
#pragma once

#include "replay/event/event.h"
#include "store/writer.h"

typedef struct ag_state ag_state;

/* Anything that outgrows memory is spilled to a nameless file in `directory`. */
ag_state *ag_state_new(ag_writer *writer, const char *directory);
size_t ag_state_memory(const ag_state *state); /* It is an estimate. */
void ag_state_free(ag_state *state);           /* It accepts NULL. */

void ag_state_apply(ag_state *state, const ag_event *event); /* The event must have a body. */

/* Writes the records that are still live, and fills in the meta's times and summary. More events may follow. */
void ag_state_flush(const ag_state *state, ag_store_meta *meta);
