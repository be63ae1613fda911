#include "server/http/prefix.h"

#include <ctype.h>

#include "base/url.h"
#include "server/core/page_url.h"

enum { MAX_PREFIX = 1024 };

static bool is_plain_segment(ag_str segment)
{
    for (size_t i = 0; i < segment.len; i++) {
        char c = segment.ptr[i];
        if (!isascii(c) || !(isalnum(c) || strchr("-._~%:@+,=", c)))
            return false;
    }
    return segment.len && !ag_str_is(segment, ".") && !ag_str_is(segment, "..");
}

bool ag_prefix_parse(ag_str given, const char *origin, ag_str *prefix, ag_error *err)
{
    given.len -= ag_str_ends(given, "/");
    *prefix = given;
    if (!given.ptr || !given.len)
        return true;
    bool is_plain = ag_str_starts(given, "/") && given.len > 1 && given.len <= MAX_PREFIX;
    for (ag_str rest = ag_str_from(given, 1), segment; is_plain && ag_str_split(&rest, '/', &segment);)
        is_plain = is_plain_segment(segment);
    return is_plain || ag_fail(err, AG_BAD_REQUEST,
                               "%s must be a path such as /proxy/spark, of letters, digits and -._~%%:@+,=", origin);
}

bool ag_prefix_configured(const char *option, ag_str *prefix, ag_str *url, ag_error *err)
{
    const char *variable = "APPLICATION_WEB_PROXY_BASE",
               *origin = option ? "spark.ui.proxyBase or --proxy-base" : variable;
    ag_str given = ag_str_of(option ? option : getenv(variable));
    if (ag_is_http_url(given)) {
        if (!ag_server_url_parse(given, origin, url, err))
            return false;
        ag_str authority = ag_url_authority(given);
        given = ag_str_from(given, (size_t)(authority.ptr - given.ptr) + authority.len);
    }
    return ag_prefix_parse(given, origin, prefix, err);
}
