/* A job's earlier runs, for a resource. It runs again whenever one of their stores has taken time. */
#pragma once

#include "catalog/fleet/baseline.h"
#include "server/core/request.h"

/* It stays in place while it is used. */
typedef struct {
    ag_history history; /* It has only the runs that the caller may view. */
    ag_request *request;
    size_t awaited; /* So many stores are being made. */
    ag_error err;
} ag_request_history;

/* If either gives false, so must the resource: the request has then failed, or has to wait. */
bool ag_request_history_begin(ag_request_history *self, ag_request *request);
bool ag_request_history_end(ag_request_history *self);
