/* The critical path: from the application's end backwards, what each stage had to wait for. */
#pragma once

#include "insight/findings/outline.h"

/* Sets each stage's `path_time`. */
void ag_mark_critical_path(ag_outline *outline);
