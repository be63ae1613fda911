/* Pages of a list that is held whole. */
#pragma once

#include "server/api/common.h"

#define AG_SORT_PARAMS(field, order)                                                                   \
    {"sortBy", AG_PARAM_TEXT, field, "A number or a text of each item, with dots for what is nested"}, \
        AG_ORDER_PARAM(order)

/* Sorts a list of that type, and cuts it to the page that AG_SORT_PARAMS and AG_BOUNDED_PAGE_PARAMS ask for. */
bool ag_take_page(ag_request *request, const ag_type *type, void *list);
