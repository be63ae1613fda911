#include "server/core/url.h"

#include "base/url.h"
#include "server/core/router.h"

static void add_segment(ag_buf *url, ag_str segment)
{
    ag_buf_add_char(url, '/');
    ag_url_encode(url, segment, "");
}

ag_str ag_application_url(ag_str app_id, ag_str attempt_id, const char *route, ag_arena *arena)
{
    ag_buf url = {0};
    ag_buf_printf(&url, AG_API_ROOT "/applications");
    add_segment(&url, app_id);
    if (attempt_id.ptr)
        add_segment(&url, attempt_id);
    ag_buf_printf(&url, "/%s", route);
    ag_str text = ag_arena_str(arena, ag_buf_str(&url));
    ag_buf_free(&url);
    return text;
}
