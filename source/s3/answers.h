/* Reads what S3 and the issuers of keys answer. Texts go into the arena, and nothing here does I/O. */
#pragma once

#include "base/arena.h"
#include "source/core/entry.h"
#include "source/core/issuer.h"

typedef struct {
    ag_source_entry *items; /* named by their whole keys; a directory's ends in its slash */
    size_t count;
    const char *next; /* the token of the next page; NULL after the last */
} ag_s3_page;

/* One page of ListObjectsV2, and one of ListObjects. */
bool ag_s3_page_parse(ag_str body, ag_arena *arena, ag_s3_page *page, ag_error *err);
bool ag_s3_old_page_parse(ag_str body, ag_arena *arena, ag_s3_page *page, ag_error *err);

typedef struct {
    const char *code, *message, *region; /* "" where the answer does not say */
} ag_s3_error;

ag_s3_error ag_s3_error_parse(ag_str body, ag_arena *arena);

/* Whether another try may do. Several such faults come with 400, as when STS or the service of an object's key
 * throttles. */
bool ag_s3_error_is_retryable(const ag_s3_error *error, int status);

/* "HTTP 403 AccessDenied: Access Denied", without what repeats one of the secrets. */
const char *ag_s3_error_text(const ag_s3_error *error, int status, const ag_str *secrets, size_t secret_count,
                             ag_arena *arena);

/* Both leave the origin as it is. The first reads STS's answer, the second a container's or an instance's. */
bool ag_keys_parse_xml(ag_str body, ag_arena *arena, ag_credentials *keys);
bool ag_keys_parse_json(ag_str body, ag_arena *arena, ag_credentials *keys);
