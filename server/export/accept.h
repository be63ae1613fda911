#pragma once

#include "server/export/export.h"

/* The format that an Accept header likes best, and of equals the first. Only JSON answers a wildcard, and it is also
 * the answer when nothing fits: clients of Spark's server send all sorts of headers. */
ag_export_format ag_accepted_format(ag_str header);
