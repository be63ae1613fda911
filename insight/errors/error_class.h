#pragma once

#include "base/str.h"

/* The DIVIDE_BY_ZERO of a message that holds "[DIVIDE_BY_ZERO]". Absent if there is none. */
ag_str ag_error_class(ag_str message);
