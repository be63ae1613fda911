/* What the fuzz targets share. They run from the project's root, and abort on any fault. */
#pragma once

#include "base/arena.h"

/* A target defines this. The input has no byte to spare, and the arena is freed afterwards. */
void fuzz(ag_str input, ag_arena *arena);

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A path inside a directory that is removed when the program ends. */
const char *fuzz_path(const char *name, ag_arena *arena);
const char *fuzz_file(const char *name, ag_str content, ag_arena *arena);

/* Takes a line off the front, for a target that needs several inputs. It ends with a NUL. */
ag_str fuzz_take_line(ag_str *input, ag_arena *arena);
