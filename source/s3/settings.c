#include "source/s3/settings.h"

#include "source/backend.h"
#include "source/s3/profile.h"

enum { USUAL_PART_SIZE = 64 << 20, SMALLEST_PART = 5 << 20, LARGEST_PART = 1 << 30, MOST_RETRIES = 1000 };

#define MINUTE (60 * (int64_t)1000)
#define LOWER_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

typedef struct {
    const char *suffix;
    int64_t factor;
} unit;

static const unit no_units[] = {{"", 1}, {0}};
static const unit time_units[] = {
    {"", 1}, {"ms", 1}, {"s", 1000}, {"m", MINUTE}, {"h", 60 * MINUTE}, {"d", MINUTE * 60 * 24}, {0}};
static const unit size_units[] = {{"", 1}, {"k", 1 << 10}, {"m", 1 << 20}, {"g", 1 << 30}, {0}};

const char *ag_s3_setting(const char *bucket, const char *name)
{
    const char *value = ag_hadoop_setting("fs.s3a.bucket.%s.%s", bucket, name);
    return value ? value : ag_hadoop_setting("fs.s3a.%s", name);
}

bool ag_is_region_name(ag_str text)
{
    return text.len < AG_REGION_SIZE && ag_name_has_only(text, "-_");
}

const char *ag_amazon_domain(const char *region)
{
    return ag_str_starts(ag_str_of(region), "cn-") ? "amazonaws.com.cn" : "amazonaws.com";
}

/* These two leave the value as it is if the setting is not there. */
static bool read_flag(const char *bucket, const char *name, bool *value, ag_error *err)
{
    ag_str text = ag_str_trim(ag_str_of(ag_s3_setting(bucket, name)));
    if (!text.len)
        return true;
    *value = ag_str_is_nocase(text, "true");
    return *value || ag_str_is_nocase(text, "false") ||
           ag_fail(err, AG_BAD_REQUEST, "fs.s3a.%s must be true or false, not \"%.*s\"", name, AG_FMT(text));
}

static bool read_amount(const char *bucket, const char *name, const unit *units, int64_t *value, ag_error *err)
{
    ag_str text = ag_str_trim(ag_str_of(ag_s3_setting(bucket, name)));
    if (!text.len)
        return true;
    size_t digits = strspn(text.ptr, "0123456789");
    for (; units->suffix; units++)
        if (ag_str_is_nocase(ag_str_from(text, digits), units->suffix) &&
            ag_str_to_i64(ag_str_head(text, digits), value) && !__builtin_mul_overflow(*value, units->factor, value))
            return true;
    return ag_fail(err, AG_BAD_REQUEST, "fs.s3a.%s cannot be \"%.*s\"", name, AG_FMT(text));
}

static const char *first_of(const char *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i])
            return values[i];
    return NULL;
}

#define FIRST_OF(...) first_of((const char *[]){__VA_ARGS__}, AG_COUNT(((const char *[]){__VA_ARGS__})))

/* Hadoop's may lack its scheme. A message does not show it, for it may hold a password. */
static bool parse_endpoint(const char *endpoint, ag_arena *arena, ag_s3_settings *settings, ag_error *err)
{
    ag_str rest = ag_str_trim(ag_str_of(endpoint)), host;
    bool is_https = ag_str_is_nocase(ag_str_head(rest, strlen("https://")), "https://");
    if (is_https || ag_str_is_nocase(ag_str_head(rest, strlen("http://")), "http://")) {
        settings->is_secure = is_https;
        rest = ag_str_from(rest, strlen("http://") + is_https);
    }
    while (ag_str_ends(rest, "/"))
        rest.len--;
    if (!ag_name_has_only(rest, ".-_~:[]/") || ag_str_find(rest, AG_STR("//")) || *rest.ptr == '/')
        return ag_fail(err, AG_BAD_REQUEST,
                       "the S3 endpoint (fs.s3a.endpoint or AWS_ENDPOINT_URL) must look like https://HOST[:PORT], "
                       "with no user, password or query");
    ag_str_split(&rest, '/', &host);
    settings->host = ag_arena_str(arena, host).ptr;
    settings->base = rest.len ? ag_arena_printf(arena, "/%.*s", AG_FMT(rest)).ptr : "";
    return true;
}

/* Amazon's load balancers and machines are in its domain too, and have no names for buckets. */
static bool is_amazons_s3(const char *host)
{
    return strstr(host, ".amazonaws.com") && (ag_str_starts(ag_str_of(host), "s3") || strstr(host, ".s3")) &&
           !strstr(host, ".elb.");
}

static bool choose_style(ag_s3_settings *settings, ag_error *err)
{
    const char *host = settings->host, *bucket = settings->bucket;
    bool is_address = host && (*host == '[' || !host[strspn(host, "0123456789.:")]);
    /* A certificate for *.host covers no name with a dot in it. */
    bool can_be_in_host = !is_address && !bucket[strspn(bucket, LOWER_AND_DIGITS "-")];
    settings->is_path_style = host && !is_amazons_s3(host);
    if (!read_flag(bucket, "path.style.access", &settings->is_path_style, err))
        return false;
    settings->is_path_style |= !can_be_in_host;
    return true;
}

static bool read_location(bool is_google, ag_arena *arena, ag_s3_settings *settings, ag_error *err)
{
    ag_profile profile;
    if (!ag_profile_load(&profile, arena, err))
        return false;
    const char *bucket = settings->bucket;
    settings->ca_file = FIRST_OF(ag_variable("AWS_CA_BUNDLE"), ag_profile_value(&profile, "ca_bundle", arena));
    settings->region =
        FIRST_OF(ag_s3_setting(bucket, "endpoint.region"), is_google ? "auto" : NULL, ag_variable("AWS_REGION"),
                 ag_variable("AWS_DEFAULT_REGION"), ag_profile_value(&profile, "region", arena), "us-east-1");
    if (!ag_is_region_name(ag_str_of(settings->region)))
        return ag_fail(err, AG_BAD_REQUEST, "\"%s\" is not the name of a region", settings->region);
    const char *endpoint =
        FIRST_OF(ag_s3_setting(bucket, "endpoint"), ag_variable("AWS_ENDPOINT_URL_S3"), ag_variable("AWS_ENDPOINT_URL"),
                 ag_profile_value(&profile, "endpoint_url", arena), is_google ? "storage.googleapis.com" : NULL);
    if (!read_flag(bucket, "connection.ssl.enabled", &settings->is_secure, err) ||
        (endpoint && !parse_endpoint(endpoint, arena, settings, err)))
        return false;
    if (ag_str_is(ag_str_of(settings->host), "s3.amazonaws.com")) /* Hadoop's old default, which means any region */
        settings->host = NULL;
    return choose_style(settings, err);
}

bool ag_s3_settings_read(const char *scheme, const char *bucket, ag_arena *arena, ag_s3_settings *settings,
                         ag_error *err)
{
    if (strpbrk(bucket, ":@"))
        return ag_fail(err, AG_BAD_REQUEST,
                       "an %s:// URL names only a bucket and a path: give keys and the endpoint as settings", scheme);
    if (!ag_name_has_only(ag_str_of(bucket), ".-_") || *bucket == '.')
        return ag_fail(err, AG_BAD_REQUEST, "\"%s\" is not the name of a bucket", bucket);
    *settings = (ag_s3_settings){.bucket = bucket, .is_secure = true, .base = "", .part_size = USUAL_PART_SIZE};
    int64_t retries = -1;
    if (!read_location(!strcmp(scheme, "gs"), arena, settings, err) ||
        !read_flag(bucket, "requester.pays.enabled", &settings->pays_for_requests, err) ||
        !read_amount(bucket, "retry.limit", no_units, &retries, err) ||
        !read_amount(bucket, "connection.timeout", time_units, &settings->stall_millis, err) ||
        !read_amount(bucket, "multipart.size", size_units, &settings->part_size, err))
        return false;
    settings->most_tries = (int)AG_MIN(retries, MOST_RETRIES) + 1;
    settings->stall_millis = AG_MIN(settings->stall_millis, INT32_MAX);
    settings->part_size = AG_MIN(AG_MAX(settings->part_size, SMALLEST_PART), LARGEST_PART);
    return true;
}
