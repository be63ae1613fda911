/* A gate's result for people, and for the reports of CI systems. */
#pragma once

#include "schemas/gate.h"

/* In all three, `limit` is that of ag_print_comparison. `page` is the URL of the run's page, or absent. */
void ag_print_gate(const ag_gate *gate, size_t limit, ag_arena *arena);
void ag_gate_markdown(const ag_gate *gate, size_t limit, ag_str page, ag_arena *arena, ag_buf *out);
void ag_gate_junit(const ag_gate *gate, size_t limit, ag_str page, ag_arena *arena, ag_buf *out);
