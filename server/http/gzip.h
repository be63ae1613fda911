/* The gzip content coding. */
#pragma once

#include "base/buf.h"

typedef struct ag_gzip ag_gzip;

ag_gzip *ag_gzip_new(void);       /* NULL if zlib gets no memory */
void ag_gzip_free(ag_gzip *gzip); /* accepts NULL */

/* Appends the next piece of one stream to `out`. It always appends something. */
void ag_gzip_add(ag_gzip *gzip, ag_str bytes, bool is_last, ag_buf *out);
