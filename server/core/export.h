/* Any route's rows in another format. What a route can export follows from its reply's type, and the rows are tapped
 * from what its resource prints, so a route needs no code for this. */
#pragma once

#include "server/core/exchange.h"
#include "server/core/route.h"
#include "server/export/export.h"

/* The rows of a reply that is a list, or a page: a record with one list of records, and no other list or record. NULL
 * for any other route. */
const ag_type *ag_export_row_type(const ag_route *route);

/* The lists of records within a reply that is a record, by their dotted paths. The `list` parameter picks one. */
ag_str_list ag_export_lists(const ag_route *route, ag_arena *arena);

bool ag_has_exports(const ag_route *route, ag_arena *scratch); /* of either sort */

/* What to add to a query to get every row: "length=-1" for a route that has pages, or else "". */
const char *ag_export_query(const ag_route *route);

extern const ag_param *const ag_export_params; /* format, list and schemaOnly, then a zeroed row */

/* ---- for the exchange ---- */

/* Sets request->export if the query or the Accept header asks for one. */
bool ag_reply_export_plan(ag_request *request);
bool ag_reply_export_is_empty(const ag_request *request); /* only the schema is wanted, so no resource need run */

/* Between these two the resource runs, and the body piles up apart from the JSON. The second moves the rest of it to
 * request->json.out. */
void ag_reply_export_begin(ag_request *request);
ag_buf *ag_reply_export_body(ag_request *request);
void ag_reply_export_end(ag_request *request);

void ag_reply_export_describe(ag_request *request, ag_reply_head *head); /* also of a reply that stays JSON */
