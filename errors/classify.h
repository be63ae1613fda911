#pragma once

#include "errors/kinds.h"
#include "errors/trace.h"

/* Signs decide before exit codes, and an earlier kind before a later one. */
ag_error_kind ag_kind_of(const ag_error_text *error);
