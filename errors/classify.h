#pragma once

#include "errors/kinds.h"
#include "errors/trace.h"

/* The innermost line with a sign decides. Vague signs come after all others, and exit codes last. */
ag_error_kind ag_kind_of(const ag_error_text *error);
