#include "source/s3/settings.h"

#include "source/core/backend.h"
#include "source/s3/profile.h"

enum { DEFAULT_PART_SIZE = 64 << 20, MIN_PART = 5 << 20, MAX_PART = 1 << 30, MAX_RETRIES = 1000 };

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

static const char *prefix_of(const ag_s3_settings *settings)
{
    return settings->is_google ? "fs.gs" : "fs.s3a";
}

const char *ag_s3_bucket_setting(const ag_s3_settings *settings, const char *name)
{
    return ag_hadoop_setting("%s.bucket.%s.%s", prefix_of(settings), settings->bucket, name);
}

const char *ag_s3_setting(const ag_s3_settings *settings, const char *name)
{
    const char *value = ag_s3_bucket_setting(settings, name);
    return value ? value : ag_hadoop_setting("%s.%s", prefix_of(settings), name);
}

bool ag_is_googles_host(const char *host)
{
    return host && strcasestr(host, ".googleapis.com");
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
static bool read_flag(const ag_s3_settings *settings, const char *name, bool *value, ag_error *err)
{
    ag_str text = ag_str_trim(ag_str_of(ag_s3_setting(settings, name)));
    if (!text.len)
        return true;
    *value = ag_str_is_nocase(text, "true");
    return *value || ag_str_is_nocase(text, "false") ||
           ag_fail(err, AG_BAD_REQUEST, "%s.%s must be true or false, not \"%.*s\"", prefix_of(settings), name,
                   AG_FMT(text));
}

static bool read_amount(const ag_s3_settings *settings, const char *name, const unit *units, int64_t *value,
                        ag_error *err)
{
    ag_str text = ag_str_trim(ag_str_of(ag_s3_setting(settings, name)));
    if (!text.len)
        return true;
    size_t digits = strspn(text.ptr, "0123456789");
    for (; units->suffix; units++)
        if (ag_str_is_nocase(ag_str_from(text, digits), units->suffix) &&
            ag_str_to_i64(ag_str_head(text, digits), value) && !__builtin_mul_overflow(*value, units->factor, value))
            return true;
    return ag_fail(err, AG_BAD_REQUEST, "%s.%s cannot be \"%.*s\"", prefix_of(settings), name, AG_FMT(text));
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
        return ag_fail(err, AG_BAD_REQUEST, "%s must look like https://HOST[:PORT], with no user, password or query",
                       settings->is_google ? "Google's endpoint (fs.gs.storage.root.url or GS_ENDPOINT_URL)"
                                           : "the S3 endpoint (fs.s3a.endpoint or AWS_ENDPOINT_URL)");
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
    if (!read_flag(settings, "path.style.access", &settings->is_path_style, err))
        return false;
    settings->is_path_style |= !can_be_in_host;
    return true;
}

static bool read_s3_location(ag_arena *arena, ag_s3_settings *settings, ag_error *err)
{
    ag_profile profile;
    if (!ag_profile_load(&profile, arena, err))
        return false;
    settings->ca_file = FIRST_OF(ag_getenv("AWS_CA_BUNDLE"), ag_profile_value(&profile, "ca_bundle", arena));
    settings->region =
        FIRST_OF(ag_s3_setting(settings, "endpoint.region"), ag_getenv("AWS_REGION"), ag_getenv("AWS_DEFAULT_REGION"),
                 ag_profile_value(&profile, "region", arena), "us-east-1");
    if (!ag_is_region_name(ag_str_of(settings->region)))
        return ag_fail(err, AG_BAD_REQUEST, "\"%s\" is not the name of a region", settings->region);
    const char *endpoint = FIRST_OF(ag_s3_setting(settings, "endpoint"), ag_getenv("AWS_ENDPOINT_URL_S3"),
                                    ag_getenv("AWS_ENDPOINT_URL"), ag_profile_value(&profile, "endpoint_url", arena));
    if (!read_flag(settings, "connection.ssl.enabled", &settings->is_secure, err) ||
        !read_flag(settings, "requester.pays.enabled", &settings->pays_for_requests, err) ||
        (endpoint && !parse_endpoint(endpoint, arena, settings, err)))
        return false;
    if (ag_str_is(ag_str_of(settings->host), "s3.amazonaws.com")) /* Hadoop's old default, which means any region */
        settings->host = NULL;
    return choose_style(settings, err);
}

static bool read_google_location(ag_arena *arena, ag_s3_settings *settings, ag_error *err)
{
    settings->region = "auto";
    settings->is_path_style = true;
    const char *endpoint =
        FIRST_OF(ag_s3_setting(settings, "storage.root.url"), ag_getenv("GS_ENDPOINT_URL"), "storage.googleapis.com");
    return parse_endpoint(endpoint, arena, settings, err);
}

bool ag_s3_settings_read(const char *scheme, const char *bucket, ag_arena *arena, ag_s3_settings *settings,
                         ag_error *err)
{
    if (strpbrk(bucket, ":@"))
        return ag_fail(err, AG_BAD_REQUEST,
                       "an %s:// URL names only a bucket and a path: give keys and the endpoint as settings", scheme);
    if (!ag_name_has_only(ag_str_of(bucket), ".-_") || *bucket == '.')
        return ag_fail(err, AG_BAD_REQUEST, "\"%s\" is not the name of a bucket", bucket);
    *settings = (ag_s3_settings){.bucket = bucket,
                                 .is_google = !strcmp(scheme, "gs"),
                                 .is_secure = true,
                                 .base = "",
                                 .part_size = DEFAULT_PART_SIZE};
    int64_t retries = -1;
    if (!(settings->is_google ? read_google_location : read_s3_location)(arena, settings, err) ||
        !read_amount(settings, "retry.limit", no_units, &retries, err) ||
        !read_amount(settings, "connection.timeout", time_units, &settings->stall_millis, err) ||
        !read_amount(settings, "multipart.size", size_units, &settings->part_size, err))
        return false;
    settings->max_tries = (int)AG_MIN(retries, MAX_RETRIES) + 1;
    settings->stall_millis = AG_MIN(settings->stall_millis, INT32_MAX);
    settings->part_size = AG_MIN(AG_MAX(settings->part_size, MIN_PART), MAX_PART);
    return true;
}
