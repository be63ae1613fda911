#include "server/api/records.h"

#include <inttypes.h>

bool ag_read_by_id(ag_request *request, ag_table table, void *record, const char *unknown)
{
    return ag_read(&request->reader, table, AG_KEY(request->ids[0]), record) ||
           ag_fail(&request->err, AG_NOT_FOUND, "%s%" PRId64, unknown, request->ids[0]);
}

/* `print_next` returns false when there is no more. What it reads for one item is dropped before the next. */
static void print_array(ag_request *request, int64_t length, bool (*print_next)(ag_request *, void *), void *context)
{
    ag_arena for_item = {0}, *outer = request->reader.arena;
    request->reader.arena = &for_item;
    ag_json_begin_array(&request->json);
    for (int64_t count = 0; count != length && ag_reply_flush(request) && print_next(request, context); count++)
        ag_arena_reset(&for_item);
    ag_json_end_array(&request->json);
    request->reader.arena = outer;
    ag_arena_free(&for_item);
}

typedef struct {
    ag_scan *scan;
    ag_record_printer *print;
    void *context;
} scanning;

static bool print_next_record(ag_request *request, void *context)
{
    const scanning *walk = context;
    const ag_type *type = ag_scan_type(walk->scan);
    void *record = ag_arena_take(request->reader.arena, type->size);
    if (!ag_scan_next(walk->scan, record))
        return false;
    if (walk->print)
        walk->print(request, record, walk->context);
    else
        ag_value_print(type, record, &request->json);
    return true;
}

bool ag_print_scan(ag_request *request, ag_scan *scan, int64_t length, ag_record_printer *print, void *context)
{
    print_array(request, length, print_next_record, &(scanning){scan, print, context});
    ag_scan_end(scan);
    return true;
}

typedef struct {
    ag_start_cursor cursor;
    void (*print)(ag_request *, ag_subject, int64_t);
} paging;

static bool print_next_number(ag_request *request, void *context)
{
    paging *page = context;
    int64_t number;
    if (!ag_start_cursor_next(&page->cursor, &number))
        return false;
    page->print(request, page->cursor.subject, number);
    return true;
}

bool ag_print_in_start_order(ag_request *request, ag_subject subject, ag_filter filter,
                             void (*print)(ag_request *request, ag_subject subject, int64_t number))
{
    paging page = {{&request->reader, subject, filter, ag_param_number(request, "offset")}, print};
    print_array(request, ag_param_number(request, "length"), print_next_number, &page);
    ag_arena_free(&page.cursor.arena);
    return true;
}
