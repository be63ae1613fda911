/* The one table of how errors are known. Stores keep the kinds, so a change here needs a new AG_STORE_VERSION. */
#pragma once

#include "schemas/diagnosis.h"

typedef enum {
    AG_THROWN = 1,   /* It counts in an exception. */
    AG_IN_LOSS = 2,  /* It counts in what the cluster manager says of an executor that left. */
    AG_IN_QUOTE = 4, /* It counts in the end of the executor's own log, which YARN quotes. */
    AG_VAGUE = 8,    /* It counts only if no other sign shows anywhere in the error. */
    AG_ANYWHERE = AG_THROWN | AG_IN_LOSS | AG_IN_QUOTE,
} ag_sign_scope;

typedef struct {
    ag_error_kind kind;
    unsigned scope;
    const char *source;       /* This names the project whose error it is, and the place in its code. */
    const char *const *texts; /* Any of these shows the kind, in any case. The list ends with NULL. */
    int64_t exit_codes[3];    /* An executor's exit code counts only if no text does. */
} ag_sign;

/* Within one line, an earlier row decides. The last row has no source. */
extern const ag_sign ag_signs[];
