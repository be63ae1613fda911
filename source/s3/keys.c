#include "source/s3/keys.h"

#include "source/core/backend.h"
#include "source/s3/google.h"
#include "source/s3/issuers.h"
#include "source/s3/profile.h"

enum { MAX_CHAINED_PROFILES = 8 };

typedef struct {
    const ag_s3_settings *settings;
    const ag_credential_search *search;
    ag_profile profile;
    bool is_named; /* The settings or a profile ask for the present place by name. */
} chain;

/* Each place either fails, or sets keys->origin, or has nothing. */
typedef bool provider(const chain *c, ag_credentials *keys, ag_error *err);

/* A value that came from a Kubernetes secret often ends in a line break. */
static bool trim_key(const char **text, ag_arena *arena)
{
    ag_str key = ag_str_trim(ag_str_of(*text));
    *text = key.len ? ag_arena_str(arena, key).ptr : NULL;
    for (size_t i = 0; i < key.len; i++)
        if ((unsigned char)key.ptr[i] < ' ' || key.ptr[i] == 0x7F)
            return false;
    return true;
}

static bool trim_keys(ag_credentials *keys, ag_arena *arena, ag_error *err)
{
    if (!trim_key(&keys->id, arena) || !trim_key(&keys->secret, arena) || !trim_key(&keys->token, arena))
        return ag_fail(err, AG_IO, "the keys from %s hold a control character", keys->origin);
    return !keys->id == !keys->secret ||
           ag_fail(err, AG_IO, "the %s key is missing in %s", keys->id ? "secret" : "access", keys->origin);
}

static bool take_pair(const chain *c, ag_credentials found, ag_credentials *keys, ag_error *err)
{
    if (!trim_keys(&found, c->search->arena, err))
        return false;
    if (found.id)
        *keys = found;
    return true;
}

static bool in_settings(const chain *c, ag_credentials *keys, ag_error *err)
{
    return take_pair(c, c->settings->given_keys, keys, err);
}

static bool in_environment(const chain *c, ag_credentials *keys, ag_error *err)
{
    ag_credentials found = {ag_getenv("AWS_ACCESS_KEY_ID"), ag_getenv("AWS_SECRET_ACCESS_KEY"),
                            ag_getenv("AWS_SESSION_TOKEN"),
                            "the environment (AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY)"};
    return take_pair(c, found, keys, err);
}

static bool by_web_identity(const chain *c, ag_credentials *keys, ag_error *err)
{
    ag_web_identity identity = {ag_getenv("AWS_WEB_IDENTITY_TOKEN_FILE"), ag_getenv("AWS_ROLE_ARN"),
                                ag_getenv("AWS_ROLE_SESSION_NAME")};
    return !identity.token_file || ag_keys_from_web_identity(c->search, c->settings->region, &identity, keys, err);
}

static bool from_container(const chain *c, ag_credentials *keys, ag_error *err)
{
    const char *relative = ag_getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    const char *url = relative ? ag_arena_printf(c->search->arena, "http://169.254.170.2%s", relative).ptr
                               : ag_getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI");
    return !url || ag_keys_from_container(c->search, url, keys, err);
}

/* Unasked, the instance's keys go only to Amazon, and a machine without any reads what is public. */
static bool from_instance(const chain *c, ag_credentials *keys, ag_error *err)
{
    const char *disabled = ag_getenv("AWS_EC2_METADATA_DISABLED"), *host = c->settings->host;
    if (disabled && !ag_str_is_nocase(ag_str_of(disabled), "false")) {
        keys->absence = "AWS_EC2_METADATA_DISABLED rules out the instance's role";
        return true;
    }
    bool is_expected = c->is_named || disabled;
    if (!is_expected && host && !ag_is_amazons_s3(host) && !c->settings->role.arn &&
        !ag_getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT")) {
        keys->absence = "an endpoint that is not Amazon's gets the instance's role only with "
                        "AWS_EC2_METADATA_DISABLED=false";
        return true;
    }
    if (ag_keys_from_instance(c->search, is_expected, keys, err))
        return true;
    *keys = (ag_credentials){.absence = ag_arena_str(c->search->arena, ag_str_of(err->message)).ptr};
    return !disabled;
}

/* Hadoop's class for the instance also covers a container. */
static bool from_machine(const chain *c, ag_credentials *keys, ag_error *err)
{
    return from_container(c, keys, err) && (keys->origin || from_instance(c, keys, err));
}

static bool from_credential_source(const chain *c, const char *source, ag_credentials *keys, ag_error *err)
{
    chain named = *c;
    named.is_named = true;
    if (!strcmp(source, "Environment"))
        return in_environment(&named, keys, err);
    if (!strcmp(source, "EcsContainer"))
        return from_container(&named, keys, err);
    if (!strcmp(source, "Ec2InstanceMetadata"))
        return from_instance(&named, keys, err);
    return ag_fail(err, AG_IO, "credential_source must be Environment, EcsContainer or Ec2InstanceMetadata");
}

static bool in_named_profile(const chain *c, const char *name, int depth, ag_credentials *keys, ag_error *err)
{
    static const char *const unsupported[] = {"credential_process", "sso_session", "sso_start_url", "mfa_serial"};
    ag_arena *arena = c->search->arena;
    ag_profile profile = c->profile;
    profile.name = name;
    ag_aws_role role = {ag_profile_value(&profile, "role_arn", arena),
                        ag_profile_value(&profile, "role_session_name", arena),
                        ag_profile_value(&profile, "external_id", arena)};
    ag_web_identity identity = {ag_profile_value(&profile, "web_identity_token_file", arena), role.arn,
                                role.session_name};
    if (identity.token_file)
        return ag_keys_from_web_identity(c->search, c->settings->region, &identity, keys, err);
    ag_credentials own = {ag_profile_value(&profile, "aws_access_key_id", arena),
                          ag_profile_value(&profile, "aws_secret_access_key", arena),
                          ag_profile_value(&profile, "aws_session_token", arena),
                          ag_arena_printf(arena, "the profile \"%s\"", name).ptr};
    for (size_t i = 0; i < AG_COUNT(unsupported); i++)
        if ((!own.id || role.arn) && ag_profile_value(&profile, unsupported[i], arena))
            return ag_fail(err, AG_IO, "%s has %s, which is not supported: give it keys", own.origin, unsupported[i]);
    if (!role.arn || (depth && own.id)) /* A profile may be its own source. */
        return take_pair(c, own, keys, err);
    const char *source_profile = ag_profile_value(&profile, "source_profile", arena);
    const char *source = ag_profile_value(&profile, "credential_source", arena);
    if (depth == MAX_CHAINED_PROFILES || (!source_profile && !source))
        return ag_fail(err, AG_IO, "%s has role_arn, and no source_profile or credential_source that leads to keys",
                       own.origin);
    return (source_profile ? in_named_profile(c, source_profile, depth + 1, keys, err)
                           : from_credential_source(c, source, keys, err)) &&
           ag_keys_assume_role(c->search, c->settings->region, &role, keys, err);
}

static bool in_profile(const chain *c, ag_credentials *keys, ag_error *err)
{
    if (ag_getenv("AWS_PROFILE") && !ag_profile_exists(&c->profile))
        return ag_fail(err, AG_IO, "AWS_PROFILE names \"%s\", which is in neither the credentials nor the config file",
                       c->profile.name);
    return in_named_profile(c, c->profile.name, 0, keys, err);
}

static bool nowhere(const chain *c, ag_credentials *keys, ag_error *err)
{
    (void)c, (void)err;
    keys->origin = "fs.s3a.aws.credentials.provider";
    return true;
}

/* Hadoop and both of Amazon's SDKs have a class for each place, whose names begin alike. */
static provider *provider_named(ag_str class_name)
{
    static const struct {
        const char *start;
        provider *find;
    } classes[] = {
        {".SimpleAWS", in_settings},
        {".TemporaryAWS", in_settings},
        {".EnvironmentVariable", in_environment},
        {".WebIdentity", by_web_identity},
        {".Profile", in_profile},
        {".Container", from_container},
        {".InstanceProfile", from_instance},
        {".IAMInstance", from_machine},
        {".EC2Container", from_machine},
        {".Anonymous", nowhere},
    };
    for (size_t i = 0; i < AG_COUNT(classes); i++)
        if (ag_str_find(class_name, ag_str_of(classes[i].start)) || ag_str_starts(class_name, classes[i].start + 1))
            return classes[i].find;
    return NULL;
}

/* The places that the settings name go first, in their order. */
static bool find_base_keys(chain *c, ag_credentials *keys, ag_error *err)
{
    static provider *const usual[] = {in_settings, in_environment, by_web_identity,
                                      in_profile,  from_container, from_instance};
    bool has_asked_instance = false;
    c->is_named = true;
    for (ag_str rest = ag_str_of(c->settings->providers), name; !keys->origin && ag_str_split(&rest, ',', &name);) {
        provider *find = provider_named(ag_str_trim(name));
        has_asked_instance |= find == from_instance || find == from_machine;
        if (find && !find(c, keys, err))
            return false;
    }
    c->is_named = false;
    for (size_t i = 0; i < AG_COUNT(usual) - has_asked_instance && !keys->origin; i++)
        if (!usual[i](c, keys, err))
            return false;
    return true;
}

static bool find_s3_keys(chain *c, ag_credentials *keys, ag_error *err)
{
    const ag_s3_settings *settings = c->settings;
    if (!ag_profile_load(&c->profile, c->search->arena, err) || !find_base_keys(c, keys, err) ||
        (settings->role.arn && !ag_keys_assume_role(c->search, settings->region, &settings->role, keys, err)) ||
        !trim_keys(keys, c->search->arena, err))
        return false;
    /* Google's HMAC keys have no session token, so these keys are another service's. */
    if (keys->token && ag_is_googles_host(settings->host))
        return ag_fail(err, AG_IO, "the keys from %s have a session token, so they are not sent to %s: use gs://",
                       keys->origin, settings->host);
    return true;
}

static bool find_google_keys(const chain *c, ag_credentials *keys, ag_error *err)
{
    ag_credentials variables = {ag_getenv("GS_ACCESS_KEY_ID"), ag_getenv("GS_SECRET_ACCESS_KEY"),
                                .origin = "the environment (GS_ACCESS_KEY_ID, GS_SECRET_ACCESS_KEY)"};
    return in_settings(c, keys, err) && (keys->id || take_pair(c, variables, keys, err)) &&
           (keys->id || ag_google_token_find(c->settings, c->search, keys, err));
}

bool ag_s3_keys_find(const void *context, const ag_credential_search *search, ag_credentials *found, ag_error *err)
{
    chain c = {context, search};
    return c.settings->is_google ? find_google_keys(&c, found, err) : find_s3_keys(&c, found, err);
}
