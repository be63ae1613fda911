/* A user's groups on this machine, as `id -Gn` shows them, which is where Spark finds them by default. */
#pragma once

#include "schemas/schema.h"

/* In the arena. It may wait for a directory service, so answers are kept for a minute. Any thread may call it. */
ag_str_list ag_system_groups(ag_str user, ag_arena *arena);
