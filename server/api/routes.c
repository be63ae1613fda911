/* The route table: the rows of every resource's file, in the order in which the OpenAPI document shows them. */
#include "server/api/route.h"

extern const ag_route ag_version_routes[];
extern const ag_route ag_download_routes[];
extern const ag_route ag_openapi_routes[];

const ag_route *const ag_route_groups[] = {
    ag_version_routes, ag_download_routes, ag_openapi_routes, NULL, /* ends the list */
};
