/* One operation on a bucket: signed, sent, and worded if it fails. */
#pragma once

#include "source/core/backend.h"
#include "source/s3/settings.h"

typedef struct ag_bucket ag_bucket;

void *ag_bucket_new(const char *scheme, const char *name, ag_error *err); /* It lasts as long as the process. */
const ag_s3_settings *ag_bucket_settings(const ag_bucket *bucket);
ag_storage_description ag_bucket_describe(void *service, ag_arena *arena);

typedef struct {
    const char *method; /* NULL is GET */
    ag_str query;       /* as in ag_signable */
    const char *etag;   /* If it is set, the object must have this ETag. */
    int64_t offset, count;
    ag_payload payload;
    bool creates_object; /* It then asks for the encryption that the settings name. */
} ag_s3_call;

/* True for an answer of 2xx. Otherwise AG_NOT_FOUND for a missing key, AG_CONFLICT for another ETag, or AG_IO.
 * The response starts zeroed, and is to be freed either way. */
bool ag_s3_send(const ag_object *object, const ag_s3_call *call, ag_client_response *response, ag_error *err);

/* Appends name=value to a query. */
void ag_s3_add_parameter(ag_buf *query, const char *name, ag_str value);

bool ag_s3_put(const ag_object *file, const ag_payload *content, ag_error *err);
