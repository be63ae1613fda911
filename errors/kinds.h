/* The kinds of error: how each is known, what it means, and what to do about it. */
#pragma once

#include "schemas/diagnosis.h"

enum {
    AG_OF_MEMORY = 1,
    AG_UNEXPLAINED = 2, /* its text says what happened, but not why */
    AG_NO_FAULT = 4,    /* work that was cancelled */
    AG_ONLY_LOSSES = 8, /* its signs count only in what the cluster manager says of an executor that left */
    AG_ONLY_THROWN = 16,
};

typedef struct {
    const char *title;
    uint64_t traits;
    const char *const *signs; /* any of these texts, in any case; NULL if the kind is known in another way */
    int64_t exit_codes[3];    /* of an executor */
    const char *meaning, *next_step;
    const char *const *settings; /* what the keys of related settings begin with */
} ag_kind_facts;

extern const ag_kind_facts ag_error_kinds[AG_ERROR_KINDS];

static inline bool ag_kind_is(ag_error_kind kind, unsigned trait)
{
    return ag_error_kinds[kind].traits & trait;
}
