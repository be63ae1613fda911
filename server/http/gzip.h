/* The gzip content coding. */
#pragma once

#include "base/buf.h"

/* Whether the value of an Accept-Encoding header allows gzip. Accepts an absent one. */
bool ag_gzip_is_accepted(ag_str header);

typedef struct ag_gzip ag_gzip;

ag_gzip *ag_gzip_new(void);       /* NULL if zlib gets no memory */
void ag_gzip_free(ag_gzip *gzip); /* accepts NULL */

/* Appends the next piece of one stream to `out`. That is never nothing. */
void ag_gzip_add(ag_gzip *gzip, ag_str bytes, bool is_last, ag_buf *out);
