/* One request to the Blob service: its signature, and what its failure means. */
#pragma once

#include "source/core/backend.h"

typedef struct {
    const char *name, *value; /* One with no value is left out. */
} ag_azure_parameter;

typedef struct {
    const ag_object *object;
    const char *method;
    ag_azure_parameter query[7]; /* in the order of their names; with any, the request is about the container */
    const char *etag;            /* without its quotes, or NULL */
    int64_t offset, count;
    const ag_payload *content;
} ag_azure_request;

/* Fails unless the status is 2xx, or 416 for a range past the end. The response is to be freed either way. */
bool ag_azure_send(const ag_azure_request *request, ag_client_response *response, ag_error *err);
