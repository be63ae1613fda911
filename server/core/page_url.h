/* The addresses of a server and of its pages, as users copy them from a browser. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Whether the text begins with http:// or https://. */
bool ag_is_http_url(ag_str text);

/* Checks a server's address, such as https://example.com/spark, and drops a final slash. `origin` names the option. */
bool ag_server_url_parse(ag_str given, const char *origin, ag_str *server, ag_error *err);

/* "SERVER/history/ID[/ATTEMPT]/PAGE", in the arena. `page` may end in a query, and attempt_id may be absent. */
ag_str ag_page_url(ag_str server, ag_str app_id, ag_str attempt_id, const char *page, ag_arena *arena);

/* Reads the address of any page or route of an application. The segment after the id may be an attempt or a page, so
 * it counts as an attempt only if it is a number, as every cluster manager's are. The texts go into the arena. */
bool ag_page_url_parse(ag_str url, ag_str *server, ag_str *app_id, ag_str *attempt_id, ag_arena *arena, ag_error *err);
