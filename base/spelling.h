/* Finds what a mistyped name was meant to be. */
#pragma once

#include "base/arena.h"

/* Set `typed`, and offer it each name that exists. */
typedef struct {
    ag_str typed;
    ag_str nearest; /* absent while none is near enough */
    size_t distance;
} ag_guess;

void ag_guess_offer(ag_guess *guess, ag_str name);

/* The end of a message: "; did you mean PREFIXNAME?", or nothing. */
const char *ag_guess_hint(const ag_guess *guess, const char *prefix, ag_arena *arena);
