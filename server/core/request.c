#include "server/core/request.h"

#include <stdarg.h>
#include <stdio.h>

const char *ag_method_name(ag_method method)
{
    static const char *const names[] = {"GET", "POST", "PUT", "OTHER"};
    return names[method];
}

bool ag_refuse(ag_request *request, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request->err.message, sizeof request->err.message, format, arguments);
    va_end(arguments);
    request->err.code = AG_BAD_REQUEST;
    request->refusal = status;
    return false;
}

bool ag_reply_tracks_inputs(const ag_request *request)
{
    return request->schedule.is_running && !request->schedule.is_uncacheable;
}

void ag_reply_add_input(ag_request *request, uint64_t hash)
{
    ag_reply_inputs *inputs = &request->schedule.inputs;
    if (ag_reply_inputs_have(inputs, hash))
        return;
    if (inputs->count < AG_COUNT(inputs->items))
        inputs->items[inputs->count++] = hash;
    else
        request->schedule.is_uncacheable = true;
}

void ag_reply_add_store(ag_request *request, const ag_lease *lease)
{
    if (!lease->store)
        return;
    request->schedule.reads_store = true;
    request->schedule.is_uncacheable |= lease->clock != ag_store_meta_of(lease->store)->summary.last_event_time;
    ag_reply_add_input(request, ag_store_id(lease->store));
}

bool ag_reply_flush(ag_request *request)
{
    if (request->is_unwanted || !ag_reader_may_go_on(&request->reader))
        return false;
    ag_buf *body = &request->json.out;
    if (request->rows && request->status == 200) {
        body->len = 0;
        body = request->rows;
    }
    if (request->max_kept_bytes)
        return body->len <= request->max_kept_bytes ||
               ag_refuse(request, 413, AG_TOO_LARGE_TO_KEEP, request->max_kept_bytes >> 20);
    if (body->len < AG_REPLY_PART_SIZE)
        return true;
    request->has_sent = true;
    request->is_unwanted = !request->transport->send_part(request, body);
    return !request->is_unwanted;
}
