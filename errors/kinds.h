/* The kinds of error: what each means, and what to do about it. */
#pragma once

#include "schemas/diagnosis.h"

enum {
    AG_OF_MEMORY = 1,
    AG_UNEXPLAINED = 2,    /* Its text says what happened, but not why. */
    AG_NO_FAULT = 4,       /* Work was cancelled. */
    AG_UNKNOWN = 8,        /* No sign fits it. */
    AG_TRANSIENT = 16,     /* A retry is not likely to meet it again. */
    AG_LEFT_BY_RETRY = 32, /* A retry can meet it because of what an earlier attempt did. */
};

typedef struct {
    const char *title;
    uint64_t traits;
    const char *meaning, *next_step;
    const char *const *settings; /* what the keys of related settings begin with */
} ag_kind_facts;

extern const ag_kind_facts ag_error_kinds[AG_ERROR_KINDS];

static inline bool ag_kind_is(ag_error_kind kind, unsigned trait)
{
    return ag_error_kinds[kind].traits & trait;
}
