/* What the unit tests share. They run from the project's root. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buf.h"

#define assert_str(actual, expected)                                        \
    do {                                                                    \
        ag_str checked_ = (actual);                                         \
        if (!ag_str_is(checked_, expected))                                 \
            fail_msg("\"%.*s\" is not \"%s\"", AG_FMT(checked_), expected); \
    } while (0)

/* A seeded generator, so that a failure repeats. */
uint64_t random_next(uint64_t *state);
size_t random_below(uint64_t *state, size_t limit);

/* A path inside a directory that is removed when the program ends. It lasts as long. */
const char *scratch_path(const char *name);
void write_file(const char *path, ag_str content);
void append_file(const char *path, ag_str content);
