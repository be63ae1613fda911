#pragma once

#include "base/str.h"

/* As Spark reads a heap's size: mebibytes unless it has a suffix. 0 if it makes no sense. */
double ag_heap_bytes(ag_str setting);
