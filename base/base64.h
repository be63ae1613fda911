/* Base64, as tokens, keys and Spark's user ids are written in it. */
#pragma once

#include "base/arena.h"

/* Decodes unpadded base64url into the arena. Returns an absent text for anything but the canonical form. */
ag_str ag_base64url_decode(ag_str text, ag_arena *arena);

/* This one takes either alphabet, with or without padding. */
ag_str ag_base64_decode(ag_str text, ag_arena *arena);

/* Both encode into the arena. The first pads, and the second does not. */
ag_str ag_base64_encode(ag_str bytes, ag_arena *arena);
ag_str ag_base64url_encode(ag_str bytes, ag_arena *arena);
