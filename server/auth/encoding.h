/* Bytes as the text of headers and tokens, in the arena. base/base64.h reads both forms. */
#pragma once

#include "base/arena.h"

ag_str ag_in_base64(ag_str bytes, ag_arena *arena);
ag_str ag_in_base64url(ag_str bytes, ag_arena *arena); /* without padding */
