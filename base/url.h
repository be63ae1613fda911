/* Percent-encoding. */
#pragma once

#include "base/buf.h"

/* Appends text with everything but letters, digits, "-._~" and the characters of `kept` as %XX. */
void ag_url_encode(ag_buf *url, ag_str text, const char *kept);

/* Appends "&name=value" to a URL that has a query, unless the value is absent. */
void ag_url_add_param(ag_buf *url, const char *name, ag_str value);

/* Appends text with each %XX undone, and with '+' as a space if it is from a form. False on a bad escape or %00. */
bool ag_url_decode(ag_buf *out, ag_str text, bool is_form);

/* What stands between the second slash and the third: the host, with any port. Absent if there is none. */
ag_str ag_url_authority(ag_str url);

/* An authority without its port. An IPv6 address keeps its brackets. */
ag_str ag_url_host(ag_str authority);
