#include "base/url.h"

#include <ctype.h>

void ag_url_encode(ag_buf *url, ag_str text, const char *kept)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        if (c && c < 128 && (isalnum(c) || strchr("-._~", c) || strchr(kept, c)))
            ag_buf_add_char(url, (char)c);
        else
            ag_buf_printf(url, "%%%02X", c);
    }
}

void ag_url_add_param(ag_buf *url, const char *name, ag_str value)
{
    if (!value.ptr)
        return;
    ag_buf_printf(url, "%s%s=", ag_str_ends(ag_buf_str(url), "?") ? "" : "&", name);
    ag_url_encode(url, value, "");
}

bool ag_url_decode(ag_buf *out, ag_str text, bool is_form)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '%') {
            char digits[3] = {0};
            memcpy(digits, text.ptr + i + 1, AG_MIN(text.len - i - 1, (size_t)2));
            if (!isxdigit((unsigned char)digits[0]) || !isxdigit((unsigned char)digits[1]))
                return false;
            c = (char)strtol(digits, NULL, 16);
            i += 2;
        } else if (c == '+' && is_form)
            c = ' ';
        if (!c)
            return false;
        ag_buf_add_char(out, c);
    }
    return true;
}

ag_str ag_url_authority(ag_str url)
{
    ag_str scheme, nothing, authority = AG_NO_STR;
    if (ag_str_split(&url, '/', &scheme) && ag_str_split(&url, '/', &nothing))
        ag_str_split(&url, '/', &authority);
    return authority;
}

ag_str ag_url_host(ag_str authority)
{
    const char *colon = authority.len ? memrchr(authority.ptr, ':', authority.len) : NULL;
    return colon && !ag_str_ends(authority, "]") ? ag_str_head(authority, (size_t)(colon - authority.ptr)) : authority;
}
