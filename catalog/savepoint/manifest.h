/* A savepoint's manifest as text. Nothing here does I/O.
 *
 *   afterglow savepoint FORMAT
 *   sha256 HEX                    of all that follows this line
 *   { an ag_manifest as JSON }
 *
 * Every format begins with the first line, so that an older release can tell a newer savepoint from a damaged one. */
#pragma once

#include "base/error.h"
#include "schemas/savepoint.h"

enum { AG_SAVEPOINT_FORMAT = 1, AG_MAX_MANIFEST = 16 << 20 };

void ag_manifest_write(const ag_manifest *manifest, ag_buf *out);

/* Into the arena. Fails with AG_CONFLICT for a newer format, or else with AG_CORRUPT. */
bool ag_manifest_read(ag_str text, ag_arena *arena, ag_manifest *manifest, ag_error *err);
