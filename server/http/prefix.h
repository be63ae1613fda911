/* The path under which a proxy shows the server: "", or one such as /gateway/spark. */
#pragma once

#include "base/error.h"
#include "base/str.h"

/* Takes a prefix without its trailing slash. One that passes can name no other host, and needs no escaping in HTML.
 * `origin` says where it came from, for the error. */
bool ag_prefix_parse(ag_str given, const char *origin, ag_str *prefix, ag_error *err);

/* From the option, or else from where Spark's History Server takes it. Absent if none of them has one. If that is a
 * whole URL, the prefix is its path, and it also goes into *url. */
bool ag_prefix_configured(const char *option, ag_str *prefix, ag_str *url, ag_error *err);
