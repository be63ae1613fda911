#include "server/api/common.h"

const ag_route ag_query_routes[] = {
    {0},
};
