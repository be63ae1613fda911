/* How a bucket is reached, from Hadoop's fs.s3a.* settings, the environment and the profile, in that order.
 * A gs:// bucket is reached by fs.gs.* and Google's variables alone: nothing that is meant for Amazon applies to it. */
#pragma once

#include "source/core/issuer.h"

enum { AG_REGION_SIZE = 64 };

/* A role to assume. All but the ARN may be NULL or 0. */
typedef struct {
    const char *arn, *session_name, *external_id, *policy;
    int64_t duration_millis;
    const char *sts_endpoint, *sts_region;
} ag_aws_role;

typedef enum { AG_GOOGLE_ANY, AG_GOOGLE_METADATA, AG_GOOGLE_NOBODY } ag_google_identity_kind;

typedef struct {
    ag_google_identity_kind kind;
    const char *file;                         /* a JSON file of credentials */
    const char *email, *private_key, *key_id; /* a service account's key, given without a file */
    const char *token_url;
} ag_google_identity;

typedef struct {
    const char *bucket;
    bool is_google; /* named by gs:// */
    const char *region;
    bool is_secure;
    const char *host; /* It includes the port. NULL means Amazon's host in the bucket's region. */
    const char *base; /* the endpoint's path, without a slash at its end */
    bool is_path_style, is_fips;
    int64_t list_version;
    int64_t part_size;
    ag_client_request defaults; /* Each request starts as a copy of this: its limits, proxy and authorities. */

    bool pays_for_requests;
    const char *paying_project; /* Google bills it if the above is set, or else once the bucket demands that. */

    /* The values of the headers that ask for it on an upload. Each may be NULL. */
    struct {
        const char *algorithm, *key_id, *context;
        const char *unsupported; /* The settings ask for this kind, so nothing may be uploaded. */
    } encryption;

    ag_credentials given_keys;
    const char *providers; /* Hadoop's classes, with commas between. With a role, they give the keys that assume it. */
    ag_aws_role role;
    ag_google_identity google;
} ag_s3_settings;

bool ag_s3_settings_read(const char *scheme, const char *bucket, ag_arena *arena, ag_s3_settings *settings,
                         ag_error *err);

bool ag_is_googles_host(const char *host); /* It accepts NULL. */
bool ag_is_amazons_s3(const char *host);
bool ag_is_region_name(ag_str text);
const char *ag_amazon_domain(const char *region);
