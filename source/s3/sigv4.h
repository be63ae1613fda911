/* AWS Signature Version 4. libcurl has its own, but what that signs varies with its version. */
#pragma once

#include "base/sha256.h"
#include "source/core/client.h"

enum { AG_AMZ_DATE_SIZE = 17 };

typedef struct {
    const char *name, *value; /* The name in lower case. */
} ag_signed_header;

typedef struct {
    const char *method;
    ag_str path, query;              /* encoded as they are sent; the query is in order of names, each with its '=' */
    const ag_signed_header *headers; /* in order of names */
    size_t header_count;
    const char *payload_hash, *date;
    const char *region, *service;
} ag_signable;

void ag_amz_date_format(char out[AG_AMZ_DATE_SIZE], int64_t time);   /* 20130524T000000Z */
bool ag_hash_payload(const ag_payload *payload, ag_sha256_hex *hex); /* false if its file cannot be read */

/* The value of the Authorization header. The caller frees it. */
char *ag_sigv4_authorization(const ag_signable *request, const char *key_id, const char *secret);
