/* The HTTP client: one request with its retries. Any thread may call it, and waits there.
 * It follows no redirect, so credentials go only to the URL that the caller gives. */
#pragma once

#include "source/core/message.h"

/* True if an answer came, whatever its status: after the last try that may still be a 503. False, with AG_IO or the
 * error of `prepare` or of the sink, if none did. The response starts zeroed, and is to be freed either way. */
bool ag_client_send(const ag_client_request *request, ag_client_response *response, ag_error *err);

/* Makes the calling thread's requests give up within seconds, for a caller that can do without their answers. */
void ag_remote_set_fail_fast(bool fails_fast);

/* Makes them give up after as few tries, but leaves each try its usual time. */
void ag_remote_set_few_tries(void);

typedef struct {
    int64_t requests; /* Each try counts. */
    int64_t retries;
    int64_t failures; /* requests that were given up */
    int64_t bytes;
    int64_t busy_connections, max_connections;
} ag_remote_counters;

ag_remote_counters ag_remote_count(void);
