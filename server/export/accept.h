/* Content negotiation. */
#pragma once

#include "server/export/export.h"

/* The format that an Accept header prefers, or the first of equals. Only JSON answers a wildcard, and it is also
 * the answer when nothing fits: clients of Spark's server send all sorts of headers. */
ag_export_format ag_accepted_format(ag_str header);

/* Whether the value of an Accept-Encoding header allows gzip. Accepts an absent one. */
bool ag_gzip_is_accepted(ag_str header);
