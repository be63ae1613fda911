/* How a bucket is reached, from Hadoop's fs.s3a.* settings, the environment and the profile, in that order.
 * A gs:// bucket is reached by fs.gs.* and GS_* alone: nothing that is meant for Amazon applies to it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum { AG_REGION_SIZE = 64 };

typedef struct {
    const char *bucket;
    bool is_google; /* named by gs:// */
    const char *region;
    bool is_secure;
    const char *host; /* It includes the port. NULL means Amazon's host in the bucket's region. */
    const char *base; /* the endpoint's path, without a slash at its end */
    bool is_path_style;
    bool pays_for_requests;
    const char *ca_file;
    int max_tries; /* These two are as in ag_client_request. */
    int64_t stall_millis;
    int64_t part_size;
} ag_s3_settings;

bool ag_s3_settings_read(const char *scheme, const char *bucket, ag_arena *arena, ag_s3_settings *settings,
                         ag_error *err);

/* fs.s3a.bucket.BUCKET.NAME, or else fs.s3a.NAME, or else NULL. For Google, the same with fs.gs. */
const char *ag_s3_setting(const ag_s3_settings *settings, const char *name);
const char *ag_s3_bucket_setting(const ag_s3_settings *settings, const char *name); /* It has no fallback. */

bool ag_is_googles_host(const char *host); /* It accepts NULL. */
bool ag_is_region_name(ag_str text);
const char *ag_amazon_domain(const char *region);
