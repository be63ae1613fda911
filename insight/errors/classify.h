#pragma once

#include "insight/errors/error_text.h"
#include "insight/errors/kinds.h"

/* Signs decide before exit codes, and an earlier kind before a later one. */
ag_error_kind ag_kind_of(const ag_error_text *error);
