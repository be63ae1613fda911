/* One try of a request, through libcurl. */
#pragma once

#include "source/core/message.h"

typedef enum {
    AG_TRANSFER_ANSWERED,
    AG_TRANSFER_BROKEN,   /* Another try may succeed. */
    AG_TRANSFER_REFUSED,  /* Another try would end the same way. */
    AG_TRANSFER_DECLINED, /* The request's sink has failed. */
} ag_transfer_result;

/* Replaces the response. The body of a 2xx answer to a ranged request is appended to `range` instead, also if it
 * breaks off. Without an answer, *cause has the reason alone. */
ag_transfer_result ag_transfer(const ag_client_request *request, const ag_try *try, ag_client_response *response,
                               ag_buf *range, ag_error *cause);
