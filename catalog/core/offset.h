/* A place in a sequence, written as the sequence's random id and the number of items before it: 9f86d081884c7d65-42. */
#pragma once

#include "base/arena.h"

ag_str ag_offset_format(ag_arena *arena, int64_t id, int64_t position);
bool ag_offset_parse(ag_str text, int64_t *id, int64_t *position);
