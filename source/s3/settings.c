#include "source/s3/settings.h"

#include "base/base64.h"
#include "base/json_tree.h"
#include "source/core/backend.h"
#include "source/s3/profile.h"

enum { DEFAULT_PART_SIZE = 64 << 20, MIN_PART = 5 << 20, MAX_PART = 1 << 30 };

#define LOWER_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

static const ag_limit_names s3_limits = {.retries = "fs.s3a.retry.limit fs.s3a.attempts.maximum",
                                         .throttled_retries = "fs.s3a.retry.throttle.limit",
                                         .first_pause = "fs.s3a.retry.interval",
                                         .first_throttled_pause = "fs.s3a.retry.throttle.interval",
                                         .connect_timeout = "fs.s3a.connection.establish.timeout",
                                         .read_timeout = "fs.s3a.connection.timeout",
                                         .request_timeout = "fs.s3a.connection.request.timeout"};

static const ag_limit_names google_limits = {.retries = "fs.gs.retry.limit fs.gs.http.max.retry",
                                             .connect_timeout = "fs.gs.http.connect-timeout",
                                             .read_timeout = "fs.gs.connection.timeout fs.gs.http.read-timeout"};

typedef struct {
    ag_s3_settings *settings;
    const char *prefix; /* "fs.s3a" or "fs.gs" */
    ag_arena *arena;
    ag_error *err;
} reader;

static const char *bucket_setting(const reader *r, const char *name)
{
    return ag_hadoop_setting("%s.bucket.%s.%s", r->prefix, r->settings->bucket, name);
}

static const char *setting(const reader *r, const char *name)
{
    return AG_EITHER(bucket_setting(r, name), ag_hadoop_setting("%s.%s", r->prefix, name));
}

static const char *find_limit(const void *context, const char *whole_name)
{
    const reader *r = context;
    return setting(r, whole_name + strlen(r->prefix) + 1);
}

static const char *whole_name(const reader *r, const char *name)
{
    return ag_arena_printf(r->arena, "%s.%s", r->prefix, name).ptr;
}

static bool read_flag(const reader *r, const char *name, bool *value)
{
    return ag_setting_parse_flag(whole_name(r, name), setting(r, name), value, r->err);
}

static bool read_amount(const reader *r, const char *name, ag_setting_unit unit, int64_t *value)
{
    return ag_setting_parse_amount(whole_name(r, name), setting(r, name), unit, value, r->err);
}

bool ag_is_googles_host(const char *host)
{
    return host && strcasestr(host, ".googleapis.com");
}

/* Amazon's load balancers and machines are in its domain too, and have no names for buckets. */
bool ag_is_amazons_s3(const char *host)
{
    ag_str name = ag_str_of(host);
    return (ag_host_is_in(name, ".amazonaws.com") || ag_host_is_in(name, ".amazonaws.com.cn")) &&
           (ag_str_starts(name, "s3") || strstr(host, ".s3")) && !strstr(host, ".elb.");
}

bool ag_is_region_name(ag_str text)
{
    return text.len < AG_REGION_SIZE && ag_name_has_only(text, "-_");
}

const char *ag_amazon_domain(const char *region)
{
    return ag_str_starts(ag_str_of(region), "cn-") ? "amazonaws.com.cn" : "amazonaws.com";
}

/* Hadoop's may lack its scheme. A message does not show it, for it may hold a password. */
static bool parse_endpoint(const reader *r, const char *endpoint)
{
    ag_s3_settings *settings = r->settings;
    ag_str rest = ag_str_trim(ag_str_of(endpoint)), host;
    bool is_https = ag_str_is_nocase(ag_str_head(rest, strlen("https://")), "https://");
    if (is_https || ag_str_is_nocase(ag_str_head(rest, strlen("http://")), "http://")) {
        settings->is_secure = is_https;
        rest = ag_str_from(rest, strlen("http://") + is_https);
    }
    while (ag_str_ends(rest, "/"))
        rest.len--;
    if (!ag_name_has_only(rest, ".-_~:[]/") || ag_str_find(rest, AG_STR("//")) || *rest.ptr == '/')
        return ag_fail(r->err, AG_BAD_REQUEST, "%s must look like https://HOST[:PORT], with no user, password or query",
                       settings->is_google ? "Google's endpoint (fs.gs.storage.root.url or GS_ENDPOINT_URL)"
                                           : "the S3 endpoint (fs.s3a.endpoint or AWS_ENDPOINT_URL)");
    ag_str_split(&rest, '/', &host);
    settings->host = ag_arena_str(r->arena, host).ptr;
    settings->base = rest.len ? ag_arena_printf(r->arena, "/%.*s", AG_FMT(rest)).ptr : "";
    return true;
}

static bool choose_style(const reader *r)
{
    ag_s3_settings *settings = r->settings;
    const char *host = settings->host, *bucket = settings->bucket;
    bool is_address = host && (*host == '[' || !host[strspn(host, "0123456789.:")]);
    /* A certificate for *.host covers no name with a dot in it. */
    bool can_be_in_host = !is_address && !bucket[strspn(bucket, LOWER_AND_DIGITS "-")];
    settings->is_path_style = host && !ag_is_amazons_s3(host);
    if (!read_flag(r, "path.style.access", &settings->is_path_style))
        return false;
    settings->is_path_style |= !can_be_in_host;
    return true;
}

static bool read_s3_location(const reader *r)
{
    ag_s3_settings *settings = r->settings;
    ag_profile profile;
    if (!ag_profile_load(&profile, r->arena, r->err))
        return false;
    settings->defaults.ca_file =
        AG_EITHER(ag_getenv("AWS_CA_BUNDLE"), ag_profile_value(&profile, "ca_bundle", r->arena));
    const char *variable = AG_EITHER(ag_getenv("AWS_REGION"), ag_getenv("AWS_DEFAULT_REGION"));
    const char *region = AG_EITHER(setting(r, "endpoint.region"), variable);
    settings->region = AG_EITHER(region, AG_EITHER(ag_profile_value(&profile, "region", r->arena), "us-east-1"));
    if (!ag_is_region_name(ag_str_of(settings->region)))
        return ag_fail(r->err, AG_BAD_REQUEST, "\"%s\" is not the name of a region", settings->region);
    variable = AG_EITHER(ag_getenv("AWS_ENDPOINT_URL_S3"), ag_getenv("AWS_ENDPOINT_URL"));
    const char *endpoint =
        AG_EITHER(setting(r, "endpoint"), AG_EITHER(variable, ag_profile_value(&profile, "endpoint_url", r->arena)));
    if (!read_flag(r, "connection.ssl.enabled", &settings->is_secure) ||
        !read_flag(r, "requester.pays.enabled", &settings->pays_for_requests) ||
        !read_amount(r, "list.version", AG_COUNT_SETTING, &settings->list_version) ||
        (endpoint && !parse_endpoint(r, endpoint)))
        return false;
    if (ag_str_is(ag_str_of(settings->host), "s3.amazonaws.com")) /* Hadoop's old default, which means any region */
        settings->host = NULL;
    return (settings->host || read_flag(r, "endpoint.fips", &settings->is_fips)) && choose_style(r);
}

static bool set_proxy(const reader *r, const char *name, ag_str url)
{
    ag_client_request *defaults = &r->settings->defaults;
    defaults->proxy.url = url.ptr;
    defaults->proxy.user = setting(r, "proxy.username");
    defaults->proxy.password = setting(r, "proxy.password");
    return ag_name_has_only(url, ".-_:[]/") ||
           ag_fail(r->err, AG_BAD_REQUEST, "%s must name a host, with no user or password", whole_name(r, name));
}

static bool read_s3_proxy(const reader *r)
{
    const char *host = setting(r, "proxy.host");
    bool is_secure = false;
    if (!host)
        return true;
    int64_t port = 0;
    if (!read_flag(r, "proxy.ssl.enabled", &is_secure) || !read_amount(r, "proxy.port", AG_COUNT_SETTING, &port))
        return false;
    if (!port)
        port = is_secure ? 443 : 80;
    const char *scheme = strstr(host, "://") ? "" : is_secure ? "https://" : "http://";
    return set_proxy(r, "proxy.host", ag_arena_printf(r->arena, "%s%s:%d", scheme, host, (int)port));
}

/* Hadoop takes KEY=VALUE with commas between, and S3 takes JSON in base64. */
static bool read_encryption_context(const reader *r)
{
    ag_str rest = ag_str_of(setting(r, "encryption.context")), pair, key;
    if (!rest.ptr)
        return true;
    json_object *context = json_object_new_object();
    bool is_sound = true;
    while (is_sound && ag_str_split(&rest, ',', &pair))
        if ((is_sound = ag_str_split(&pair, '=', &key) && pair.ptr))
            json_object_object_add(context, ag_arena_str(r->arena, ag_str_trim(key)).ptr,
                                   json_object_new_string(ag_arena_str(r->arena, ag_str_trim(pair)).ptr));
    r->settings->encryption.context = ag_base64_encode(ag_json_serialize(context), r->arena).ptr;
    json_object_put(context);
    return is_sound ||
           ag_fail(r->err, AG_BAD_REQUEST, "fs.s3a.encryption.context takes KEY=VALUE, with commas between");
}

/* A bucket's own setting goes before a general one, under the new name or the old. */
static const char *renamed_setting(const reader *r, const char *name, const char *old_name)
{
    return AG_EITHER(AG_EITHER(bucket_setting(r, name), bucket_setting(r, old_name)),
                     AG_EITHER(setting(r, name), setting(r, old_name)));
}

static bool read_emrfs_encryption(const reader *r)
{
    const char *name = "fs.s3.enableServerSideEncryption";
    bool is_enabled = false;
    if (!ag_setting_parse_flag(name, ag_hadoop_setting("%s", name), &is_enabled, r->err))
        return false;
    if (is_enabled) {
        r->settings->encryption.key_id = ag_hadoop_setting("fs.s3.serverSideEncryption.kms.keyId");
        r->settings->encryption.algorithm = r->settings->encryption.key_id ? "aws:kms" : "AES256";
    }
    return true;
}

static bool read_encryption(const reader *r)
{
    __auto_type encryption = &r->settings->encryption;
    ag_str kind = ag_str_of(renamed_setting(r, "encryption.algorithm", "server-side-encryption-algorithm"));
    if (!kind.ptr)
        return read_emrfs_encryption(r);
    if (ag_str_is_nocase(kind, "AES256")) {
        encryption->algorithm = "AES256";
    } else if (ag_str_is_nocase(kind, "SSE-KMS") || ag_str_is_nocase(kind, "DSSE-KMS")) {
        encryption->algorithm = ag_str_is_nocase(kind, "SSE-KMS") ? "aws:kms" : "aws:kms:dsse";
        encryption->key_id = renamed_setting(r, "encryption.key", "server-side-encryption.key");
        return read_encryption_context(r);
    } else
        encryption->unsupported = kind.ptr;
    return true;
}

static bool read_s3_identity(const reader *r)
{
    ag_s3_settings *settings = r->settings;
    /* The general session token belongs to the general key, and a bucket with its own key may be at another service. */
    const char *token =
        bucket_setting(r, "access.key") ? bucket_setting(r, "session.token") : setting(r, "session.token");
    settings->given_keys = (ag_credentials){setting(r, "access.key"), setting(r, "secret.key"), token,
                                            "the settings (fs.s3a.access.key, fs.s3a.secret.key)"};
    settings->providers = setting(r, "aws.credentials.provider");
    if (!settings->providers || !strstr(settings->providers, "AssumedRoleCredentialProvider"))
        return true;
    settings->providers = setting(r, "assumed.role.credentials.provider");
    settings->role = (ag_aws_role){setting(r, "assumed.role.arn"),
                                   setting(r, "assumed.role.session.name"),
                                   setting(r, "assumed.role.external.id"),
                                   setting(r, "assumed.role.policy"),
                                   .sts_endpoint = setting(r, "assumed.role.sts.endpoint"),
                                   .sts_region = setting(r, "assumed.role.sts.endpoint.region")};
    if (!settings->role.arn)
        return ag_fail(r->err, AG_BAD_REQUEST, "AssumedRoleCredentialProvider needs fs.s3a.assumed.role.arn");
    return read_amount(r, "assumed.role.session.duration", AG_SECONDS_SETTING, &settings->role.duration_millis);
}

static bool read_s3(const reader *r)
{
    return read_s3_location(r) && read_s3_proxy(r) && read_encryption(r) && read_s3_identity(r) &&
           ag_limits_read(&s3_limits, find_limit, r, &r->settings->defaults, r->err);
}

/* Google's connector takes its credentials under either prefix. */
static const char *google_setting(const reader *r, const char *name)
{
    return AG_EITHER(setting(r, name), ag_hadoop_setting("google.cloud.%s", name));
}

static void read_google_identity(const reader *r)
{
    ag_google_identity *identity = &r->settings->google;
    ag_str type = ag_str_of(google_setting(r, "auth.type"));
    bool is_switched_off = !type.ptr && ag_str_is_nocase(ag_str_of(google_setting(r, "auth.null.enable")), "true") &&
                           ag_str_is_nocase(ag_str_of(google_setting(r, "auth.service.account.enable")), "false");
    if (is_switched_off || ag_str_is_nocase(type, "UNAUTHENTICATED"))
        identity->kind = AG_GOOGLE_NOBODY;
    else if (ag_str_is_nocase(type, "COMPUTE_ENGINE"))
        identity->kind = AG_GOOGLE_METADATA;
    if (identity->kind != AG_GOOGLE_ANY)
        return;
    identity->token_url = google_setting(r, "token.server.url");
    if (ag_str_is_nocase(type, "APPLICATION_DEFAULT"))
        return;
    identity->file = AG_EITHER(google_setting(r, "auth.workload.identity.federation.credential.config.file"),
                               google_setting(r, "auth.service.account.json.keyfile"));
    const char *key = identity->file ? NULL : google_setting(r, "auth.service.account.private.key");
    if (!key)
        return;
    ag_buf pem = {0}; /* It is copied from the JSON file, often with the escapes of its line ends. */
    ag_buf_add_unescaped(&pem, ag_str_of(key));
    identity->private_key = ag_arena_str(r->arena, ag_buf_str(&pem)).ptr;
    ag_buf_free(&pem);
    identity->email = google_setting(r, "auth.service.account.email");
    identity->key_id = google_setting(r, "auth.service.account.private.key.id");
}

static void read_google_payer(const reader *r)
{
    ag_s3_settings *settings = r->settings;
    ag_str mode = ag_str_of(setting(r, "requester.pays.mode")), bucket;
    settings->pays_for_requests = ag_str_is_nocase(mode, "ENABLED");
    if (ag_str_is_nocase(mode, "CUSTOM"))
        for (ag_str rest = ag_str_of(setting(r, "requester.pays.buckets")); ag_str_split(&rest, ',', &bucket);)
            settings->pays_for_requests |= ag_str_is(ag_str_trim(bucket), settings->bucket);
    if (settings->pays_for_requests || ag_str_is_nocase(mode, "AUTO"))
        settings->paying_project = AG_EITHER(setting(r, "requester.pays.project.id"), setting(r, "project.id"));
}

static bool read_google(const reader *r)
{
    ag_s3_settings *settings = r->settings;
    settings->region = "auto";
    settings->is_path_style = true;
    settings->given_keys = (ag_credentials){setting(r, "access.key"), setting(r, "secret.key"),
                                            .origin = "the settings (fs.gs.access.key, fs.gs.secret.key)"};
    if (!settings->given_keys.id && !ag_getenv("GS_ACCESS_KEY_ID"))
        read_google_identity(r);
    read_google_payer(r);
    const char *proxy = setting(r, "proxy.address");
    const char *endpoint = AG_EITHER(setting(r, "storage.root.url"), ag_getenv("GS_ENDPOINT_URL"));
    if (proxy &&
        !set_proxy(r, "proxy.address", ag_arena_printf(r->arena, "%s%s", strstr(proxy, "://") ? "" : "http://", proxy)))
        return false;
    return parse_endpoint(r, AG_EITHER(endpoint, "storage.googleapis.com")) &&
           ag_limits_read(&google_limits, find_limit, r, &settings->defaults, r->err);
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
                                 .part_size = DEFAULT_PART_SIZE,
                                 .defaults = AG_OBJECT_STORE_DEFAULTS};
    reader r = {settings, settings->is_google ? "fs.gs" : "fs.s3a", arena, err};
    if (!(settings->is_google ? read_google(&r) : read_s3(&r)) ||
        !read_amount(&r, "multipart.size", AG_BYTES_SETTING, &settings->part_size))
        return false;
    settings->part_size = AG_MIN(AG_MAX(settings->part_size, MIN_PART), MAX_PART);
    return true;
}
