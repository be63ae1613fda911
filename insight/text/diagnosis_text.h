#pragma once

#include "schemas/diagnosis.h"

/* Prints plain text for a terminal or a ticket: valid UTF-8, with no control character but the line feed. */
void ag_print_diagnosis(const ag_diagnosis *diagnosis, ag_arena *arena, ag_buf *out);
