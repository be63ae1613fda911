/* Bad input is a value handed back to the caller. Only main decides to exit. */
#pragma once

#include "base/alloc.h"

typedef enum {
    AG_OK,
    AG_BAD_REQUEST,
    AG_NOT_FOUND,
    AG_CONFLICT,
    AG_UNAVAILABLE,
    AG_CORRUPT,
    AG_NO_SPACE,
    AG_IO,
} ag_code;

typedef struct {
    ag_code code;
    char message[1019]; /* It names the file, line or parameter at fault. */
    bool is_denied;     /* A remote storage has answered, and withholds this one path. ag_fail clears it. */
} ag_error;

/* Both fill *err and return false, so that a caller can write: return ag_fail(err, ...); */
bool ag_fail(ag_error *err, ag_code code, const char *format, ...) AG_PRINTF(3);
bool ag_fail_errno(ag_error *err, const char *format, ...) AG_PRINTF(2); /* It appends errno's text. */
