#pragma once

#include "replay/event/task.h"

/* A task's errorMessage, in the words of Spark's classes. Absent for a success. */
ag_str ag_end_reason_text(const ag_end_reason *reason, ag_arena *arena);
