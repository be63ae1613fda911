#include "server/core/route.h"

#define VERSION_FIELDS(X) X(spark, "spark", str, 0)
AG_DECLARE(version, VERSION_FIELDS);
AG_DEFINE(version, "VersionInfo", VERSION_FIELDS);

/* Clients choose their routes by it, so it names the Spark whose answers we give. */
static bool answer_version(ag_request *request)
{
    ag_value_print(&ag_version_type, &(ag_version){AG_STR("4.1.2")}, &request->json);
    return true;
}

const ag_route ag_version_routes[] = {
    {"version", AG_SCOPE_SERVER, AG_ANYONE, answer_version, &ag_version_type,
     "The version of Spark whose History Server this one answers as", .is_sparks = true},
    {0},
};
