/* The fast path: reads a line straight into its event's struct, with no tree. */
#pragma once

#include "replay/event/event.h"

/* The line ends with a line break, somewhere before `end`, and AG_PADDING readable bytes follow `end`.
 * Returns that line break, or NULL when unsure: anything but strict JSON of the expected types is left to json-c.
 * The event keeps no pointer into the line. */
typedef const char *ag_scanner(const char *line, const char *end, ag_event_filter *filter, ag_arena *arena,
                               ag_event *event);

ag_scanner ag_scan_portable;

/* The fastest that this processor can run. AFTERGLOW_PORTABLE=1 in the environment rules out the others. */
ag_scanner *ag_best_scanner(void);
