/* Finds the user's own code in a stack trace or a Python traceback. */
#pragma once

#include "base/str.h"

/* Returns the innermost frame that is in no known library, or an absent text. It points into the trace. */
ag_str ag_user_frame(ag_str trace);
