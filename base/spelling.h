/* Finds what a mistyped name was meant to be. */
#pragma once

#include "base/arena.h"

/* Set `typed`, and offer it each name that exists. */
typedef struct {
    ag_str typed;
    ag_str nearest; /* This is absent until a name is near enough. */
    size_t distance;
} ag_suggestion;

void ag_suggestion_offer(ag_suggestion *suggestion, ag_str name);

/* The end of a message: "; did you mean PREFIXNAME?", or nothing. */
const char *ag_suggestion_hint(const ag_suggestion *suggestion, const char *prefix, ag_arena *arena);
