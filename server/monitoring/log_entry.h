/* One request and what became of it, for the metrics and the access log. */
#pragma once

#include "base/buf.h"

#define AG_NO_ROUTE "none"

typedef struct {
    const char *method;
    const char *route; /* from a fixed set, so never a part of the request */
    const char *address;
    ag_buf target, user;   /* filled in only if there is an access log */
    int64_t began, micros; /* the first is on the monotonic clock */
    int status;            /* 0 if no reply was begun */
    int64_t bytes;         /* of the body, as they were handed to the socket */
    bool is_cut;           /* the connection closed before the reply had left */
} ag_log_entry;
