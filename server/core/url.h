#pragma once

#include "base/arena.h"

/* "/api/v1/applications/ID[/ATTEMPT]/ROUTE", in the arena. The ids are percent-encoded; attempt_id may be absent. */
ag_str ag_application_url(ag_str app_id, ag_str attempt_id, const char *route, ag_arena *arena);
