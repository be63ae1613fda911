/* Spark logs a cancel as a failure. Only the first line of the message tells them apart. */
#pragma once

#include "base/str.h"

bool ag_tells_of_shutdown(ag_str line);
bool ag_tells_of_cancel(ag_str line); /* for another reason than the shutdown */
