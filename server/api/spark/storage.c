#include "schemas/storage.h"

#include "server/api/records.h"

static void print_if_cached(ag_request *request, void *record, void *context)
{
    (void)context;
    if (((const ag_rdd *)record)->cached_count)
        ag_value_print(&ag_rdd_type, record, &request->json);
}

static bool list_rdds(ag_request *request)
{
    return ag_print_scan(request, ag_scan_begin(&request->reader, AG_RDDS, AG_NO_KEY, AG_ASCENDING), -1,
                         print_if_cached, NULL);
}

static bool show_rdd(ag_request *request)
{
    ag_rdd rdd;
    if (!ag_read_by_id(request, AG_RDDS, &rdd, "no rdd found w/ id "))
        return false;
    ag_value_print(&ag_rdd_type, &rdd, &request->json);
    return true;
}

const ag_route ag_storage_routes[] = {
    {"storage/rdd", AG_SCOPE_STORE, AG_VIEWERS, list_rdds, &ag_rdd_list_type,
     "The RDDs that have cached partitions; empty unless block updates were logged", .is_sparks = true},
    {"storage/rdd/{rddId:number}", AG_SCOPE_STORE, AG_VIEWERS, show_rdd, &ag_rdd_type, "One persisted RDD",
     .is_sparks = true},
    {0},
};
