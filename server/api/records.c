#include "server/api/records.h"

#include <inttypes.h>

bool ag_read_by_id(ag_request *request, ag_table table, void *record, const char *unknown)
{
    return ag_read(&request->reader, table, AG_KEY(request->ids[0]), record) ||
           ag_fail(&request->err, AG_NOT_FOUND, "%s%" PRId64, unknown, request->ids[0]);
}

bool ag_print_scan(ag_request *request, ag_scan *scan, int64_t length, ag_record_printer *print, void *context)
{
    const ag_type *type = ag_scan_type(scan);
    void *record = ag_arena_alloc(&request->arena, type->size);
    /* What a printer reads for one record is dropped before the next. */
    ag_arena for_record = {0}, *usual = request->reader.arena;
    request->reader.arena = &for_record;
    ag_json_begin_array(&request->json);
    for (int64_t count = 0; count != length && ag_reply_flush(request) && ag_scan_next(scan, record); count++) {
        if (print)
            print(request, record, context);
        else
            ag_value_print(type, record, &request->json);
        ag_arena_reset(&for_record);
    }
    ag_json_end_array(&request->json);
    request->reader.arena = usual;
    ag_arena_free(&for_record);
    ag_scan_end(scan);
    return true;
}
