#include "server/api/common.h"

const ag_route ag_news_routes[] = {
    {0},
};
