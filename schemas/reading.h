/* The inverse of ag_value_print, for a record that comes from a server or from a file. */
#pragma once

#include "schemas/schema.h"

/* Reads a JSON object into a record, whose texts and lists go into the arena. It ignores unknown keys. False if a
 * required key is missing, or a value is not of its field's type. */
bool ag_record_read(const ag_type *type, void *record, ag_str json, ag_arena *arena);

/* The same for what an earlier release wrote: a field whose key is missing is absent, or else zero. */
bool ag_record_read_older(const ag_type *type, void *record, ag_str json, ag_arena *arena);
