/* AWS Signature Version 4. libcurl has its own, but what that signs varies with its version. */
#pragma once

#include "base/buf.h"

enum { AG_SHA256_HEX_SIZE = 65, AG_AMZ_DATE_SIZE = 17 };

typedef struct {
    const char *name, *value; /* the name in lower case */
} ag_signed_header;

typedef struct {
    const char *method;
    ag_str path, query;              /* encoded as they are sent; the query is in order of names, each with its '=' */
    const ag_signed_header *headers; /* in order of names */
    size_t header_count;
    const char *payload_hash, *date;
    const char *region, *service;
} ag_signable;

void ag_amz_date_format(char out[AG_AMZ_DATE_SIZE], int64_t time); /* 20130524T000000Z */
void ag_sha256_hex(char out[AG_SHA256_HEX_SIZE], ag_str bytes);
bool ag_sha256_hex_of_file(char out[AG_SHA256_HEX_SIZE], int fd, int64_t offset, int64_t size);

/* The value of the Authorization header. The caller frees it. */
char *ag_sigv4_authorization(const ag_signable *request, const char *key_id, const char *secret);
