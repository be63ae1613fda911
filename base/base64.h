/* Base64, as tokens, keys and Spark's user ids are written in it. */
#pragma once

#include "base/arena.h"

/* Into the arena. Absent unless the text is the one way to write its bytes in the URL alphabet, without padding. */
ag_str ag_base64url_decode(ag_str text, ag_arena *arena);

/* The same for either alphabet, with or without padding. */
ag_str ag_base64_decode_any(ag_str text, ag_arena *arena);
