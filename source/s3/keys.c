#include "source/s3/keys.h"

#include "source/core/backend.h"
#include "source/s3/issuers.h"
#include "source/s3/profile.h"

typedef struct {
    ag_key_request wanted;
    ag_profile profile;
} search;

/* Each place either fails, or sets keys->origin, or has nothing. */
typedef bool provider(const search *s, ag_s3_keys *keys, ag_error *err);

static bool take_pair(ag_s3_keys found, ag_s3_keys *keys, ag_error *err)
{
    if (!found.id != !found.secret)
        return ag_fail(err, AG_IO, "the %s key is missing in %s", found.id ? "secret" : "access", found.origin);
    if (found.id)
        *keys = found;
    return true;
}

static bool names_provider(const search *s, const char *part)
{
    const char *providers = ag_s3_setting(s->wanted.settings, "aws.credentials.provider");
    return providers && strstr(providers, part);
}

static bool in_settings(const search *s, ag_s3_keys *keys, ag_error *err)
{
    const ag_s3_settings *settings = s->wanted.settings;
    if (names_provider(s, "AnonymousAWSCredentialsProvider") && !names_provider(s, ",")) {
        keys->origin = "fs.s3a.aws.credentials.provider";
        return true;
    }
    /* The general session token belongs to the general key, and a bucket with its own key may be at another service. */
    const char *token = ag_s3_bucket_setting(settings, "access.key") ? ag_s3_bucket_setting(settings, "session.token")
                                                                     : ag_s3_setting(settings, "session.token");
    ag_s3_keys found = {ag_s3_setting(settings, "access.key"), ag_s3_setting(settings, "secret.key"), token,
                        "the settings (fs.s3a.access.key, fs.s3a.secret.key)"};
    return take_pair(found, keys, err);
}

static bool in_environment(const search *s, ag_s3_keys *keys, ag_error *err)
{
    (void)s;
    ag_s3_keys found = {ag_getenv("AWS_ACCESS_KEY_ID"), ag_getenv("AWS_SECRET_ACCESS_KEY"),
                        ag_getenv("AWS_SESSION_TOKEN"), "the environment (AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY)"};
    return take_pair(found, keys, err);
}

static bool by_web_identity(const search *s, ag_s3_keys *keys, ag_error *err)
{
    ag_web_identity identity = {ag_getenv("AWS_WEB_IDENTITY_TOKEN_FILE"), ag_getenv("AWS_ROLE_ARN"),
                                ag_getenv("AWS_ROLE_SESSION_NAME")};
    return !identity.token_file || ag_keys_from_sts(&s->wanted, &identity, keys, err);
}

static bool in_profile(const search *s, ag_s3_keys *keys, ag_error *err)
{
    static const char *const unsupported[] = {"role_arn", "credential_process", "sso_session", "sso_start_url"};
    ag_arena *arena = s->wanted.arena;
    const ag_profile *profile = &s->profile;
    if (ag_getenv("AWS_PROFILE") && !ag_profile_exists(profile))
        return ag_fail(err, AG_IO, "AWS_PROFILE names \"%s\", which is in neither the credentials nor the config file",
                       profile->name);
    ag_web_identity identity = {ag_profile_value(profile, "web_identity_token_file", arena),
                                ag_profile_value(profile, "role_arn", arena),
                                ag_profile_value(profile, "role_session_name", arena)};
    if (identity.token_file)
        return ag_keys_from_sts(&s->wanted, &identity, keys, err);
    ag_s3_keys found = {ag_profile_value(profile, "aws_access_key_id", arena),
                        ag_profile_value(profile, "aws_secret_access_key", arena),
                        ag_profile_value(profile, "aws_session_token", arena),
                        ag_arena_printf(arena, "the profile \"%s\"", profile->name).ptr};
    for (size_t i = 0; i < AG_COUNT(unsupported); i++)
        if ((!found.id || identity.role) && ag_profile_value(profile, unsupported[i], arena))
            return ag_fail(err, AG_IO, "%s has %s, which is not supported: give it keys", found.origin, unsupported[i]);
    return take_pair(found, keys, err);
}

static bool from_container(const search *s, ag_s3_keys *keys, ag_error *err)
{
    const char *relative = ag_getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    const char *url = relative ? ag_arena_printf(s->wanted.arena, "http://169.254.170.2%s", relative).ptr
                               : ag_getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI");
    return !url || ag_keys_from_container(&s->wanted, url, keys, err);
}

static bool from_instance(const search *s, ag_s3_keys *keys, ag_error *err)
{
    const char *disabled = ag_getenv("AWS_EC2_METADATA_DISABLED");
    bool is_on = disabled ? ag_str_is_nocase(ag_str_of(disabled), "false")
                          : names_provider(s, "IAMInstanceCredentialsProvider") ||
                                names_provider(s, "InstanceProfileCredentialsProvider");
    return !is_on || ag_keys_from_instance(&s->wanted, keys, err);
}

/* A value that came from a Kubernetes secret often ends in a line break. */
static bool trim_key(const char **text, ag_arena *arena)
{
    if (!*text)
        return true;
    *text = ag_arena_str(arena, ag_str_trim(ag_str_of(*text))).ptr;
    for (const char *at = *text; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F)
            return false;
    return true;
}

static bool find_s3_keys(ag_key_request wanted, ag_s3_keys *keys, ag_error *err)
{
    static provider *const providers[] = {in_settings, in_environment, by_web_identity,
                                          in_profile,  from_container, from_instance};
    search s = {wanted};
    if (!ag_profile_load(&s.profile, wanted.arena, err))
        return false;
    for (size_t i = 0; i < AG_COUNT(providers) && !keys->origin; i++)
        if (!providers[i](&s, keys, err))
            return false;
    if (keys->token && !*keys->token)
        keys->token = NULL;
    /* Google's HMAC keys have no session token, so these keys are another service's. */
    if (keys->token && ag_is_googles_host(wanted.settings->host))
        return ag_fail(err, AG_IO, "the keys from %s have a session token, so they are not sent to %s: use gs://",
                       keys->origin, wanted.settings->host);
    return true;
}

static bool find_google_keys(const ag_s3_settings *settings, ag_s3_keys *keys, ag_error *err)
{
    const ag_s3_keys providers[] = {
        {ag_s3_setting(settings, "access.key"), ag_s3_setting(settings, "secret.key"),
         .origin = "the settings (fs.gs.access.key, fs.gs.secret.key)"},
        {ag_getenv("GS_ACCESS_KEY_ID"), ag_getenv("GS_SECRET_ACCESS_KEY"),
         .origin = "the environment (GS_ACCESS_KEY_ID, GS_SECRET_ACCESS_KEY)"},
    };
    for (size_t i = 0; i < AG_COUNT(providers) && !keys->origin; i++)
        if (!take_pair(providers[i], keys, err))
            return false;
    return true;
}

bool ag_s3_keys_find(const ag_s3_settings *settings, bool fails_fast, ag_arena *arena, ag_s3_keys *keys, ag_error *err)
{
    *keys = (ag_s3_keys){0};
    if (settings->is_google ? !find_google_keys(settings, keys, err)
                            : !find_s3_keys((ag_key_request){settings, fails_fast, arena}, keys, err))
        return false;
    return (trim_key(&keys->id, arena) && trim_key(&keys->secret, arena) && trim_key(&keys->token, arena)) ||
           ag_fail(err, AG_IO, "the keys from %s hold a control character", keys->origin);
}
