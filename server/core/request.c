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

bool ag_reply_flush(ag_request *request)
{
    if (request->is_unwanted || request->reader.err.code)
        return false;
    ag_buf *body = &request->json.out;
    if (request->rows && request->status == 200) {
        body->len = 0;
        body = request->rows;
    }
    if (body->len < AG_REPLY_PART_SIZE)
        return true;
    request->has_sent = true;
    request->is_unwanted = !request->transport->send_part(request, body);
    return !request->is_unwanted;
}
