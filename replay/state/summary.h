/* Judges how a run went from its events, all of them or only the last. */
#pragma once

#include "replay/event/event.h"

typedef struct {
    ag_run_summary summary;
    bool serves_clients; /* through Connect or Thrift: a client's failure is then not the run's */
    ag_arena arena;      /* It holds the cause. */
} ag_summariser;

void ag_summariser_init(ag_summariser *summariser);
void ag_summariser_free(ag_summariser *summariser);
void ag_summarise(ag_summariser *summariser, const ag_event *event);

/* The events that decide an outcome or move the clock, short of those that are costly to parse. */
ag_event_filter ag_summary_events;
