/* The routes of the old DStream API. It logs no events, so a history server has never had data for them. */
#include "catalog/catalog.h"
#include "catalog/listing.h"
#include "server/api/route.h"

static bool refuse_dstreams(ag_request *request)
{
    ag_listing *listing = ag_catalog_listing(request->catalog);
    const ag_view *view = ag_listing_view(listing);
    const ag_listed_log *log = ag_listing_attempt(listing, request->app_id, request->attempt_id);
    ag_str name = log ? log->head.name : request->app_id;
    ag_fail(&request->err, AG_NOT_FOUND, "no streaming listener attached to %.*s", AG_FMT(name));
    ag_listing_release(listing, view);
    return false;
}

const ag_route ag_dstream_routes[] = {
    {"streaming/{resource:rest}", AG_SCOPE_ATTEMPT, AG_VIEWERS, refuse_dstreams, NULL,
     "Always refused: DStreams leave nothing in an event log"},
    {0},
};
