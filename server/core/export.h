/* Any route's rows in another format. What a route can export follows from its reply's type, and the rows are tapped
 * from what its resource prints, so a route needs no code for this. */
#pragma once

#include "server/core/route.h"
#include "server/export/export.h"

/* The rows of a reply that is a list, or a page: a record with one list of records, and no other list or record. NULL
 * for any other route. */
const ag_type *ag_export_row_type(const ag_route *route);

/* The lists of records within a reply that is a record, by their dotted paths. The `list` parameter picks one. */
ag_str_list ag_export_lists(const ag_route *route, ag_arena *arena);

bool ag_has_exports(const ag_route *route, ag_arena *scratch);

/* What to add to a query to get every row: "length=-1" for a route that has pages, or else "". */
const char *ag_export_query(const ag_route *route);

/* The rest is for lifecycle.c. */

/* Sets request->export if the query or the Accept header asks for one. */
bool ag_reply_export_plan(ag_request *request);
bool ag_wants_schema_only(const ag_request *request);

/* The resource runs between these two, and its rows pile up in request->rows. The second moves those that have not been
 * sent to request->json.out. */
void ag_reply_export_begin(ag_request *request);
void ag_reply_export_end(ag_request *request);
