#pragma once

#include "insight/cause/error_text.h"
#include "insight/cause/kinds.h"

/* Signs decide before exit codes, and an earlier kind before a later one. */
ag_error_kind ag_kind_of(const ag_error_text *error);
