#include "server/api/extra/paging.h"

#include "insight/views/sorting.h"

bool ag_take_page(ag_request *request, const ag_type *type, void *list)
{
    ag_any_list *records = list;
    int64_t length, offset = AG_MIN(ag_param_number(request, "offset"), (int64_t)records->count);
    ag_str field = ag_param_text(request, "sortBy");
    if (!ag_param_within(request, "length", 0, AG_MAX_PAGE_LENGTH, &length))
        return false;
    if (!ag_sort_by_field(type, *records, field, (ag_direction)ag_param_number(request, "order")))
        return ag_fail(&request->err, AG_BAD_REQUEST, "sortBy must name a number or a text of each item, not \"%.*s\"",
                       AG_FMT(field));
    if (offset)
        records->items += (size_t)offset * type->size;
    records->count = (size_t)AG_MIN((int64_t)records->count - offset, length);
    return true;
}
