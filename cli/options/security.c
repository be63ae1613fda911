#include "cli/options/security.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "server/auth/groups.h"

#define AT(member) offsetof(ag_security_options, member)
#define SSL(name) "spark.ssl.historyServer." name " spark.ssl." name
#define SYSTEM_GROUPS "org.apache.spark.security.ShellBasedGroupsMappingProvider"

enum { SPARK_TLS_PORT_OFFSET = 400, DEFAULT_SESSION_LIFETIME = 8 * 3600 * 1000 };

const ag_option ag_security_option_rows[] = {
    {"allow-host", AG_OPTION_TEXTS, AT(hosts), "NAME", NULL,
     "answer only to this host name and the machine's own; may repeat"},

    {"tls-cert", AG_OPTION_TEXT, AT(tls.certificate), "FILE", NULL,
     "serve HTTPS with this chain, in PEM, PKCS #12 or JKS"},
    {"tls-key", AG_OPTION_TEXT, AT(tls.key), "FILE", NULL, "its private key, unless that file has it"},
    {"tls-password-file", AG_OPTION_TEXT, AT(tls_password_file), "FILE", NULL, "the password of an encrypted key"},
    {"tls-client-ca", AG_OPTION_TEXT, AT(tls.client_authorities), "FILE", NULL,
     "admit only clients with a certificate from one of these"},
    {"tls-port", AG_OPTION_TEXT, AT(tls_port), "N", NULL, "serve HTTPS here, and redirect to it from --port"},
    {NULL, AG_OPTION_FLAG, AT(spark_ssl.is_enabled), .setting = SSL("enabled")},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.port), .setting = "spark.ssl.historyServer.port"},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.key_store), .setting = SSL("keyStore")},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.key_store_password), .setting = SSL("keyStorePassword"), .is_secret = true},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.key_password), .setting = SSL("keyPassword"), .is_secret = true},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.cert_chain), .setting = SSL("certChain")},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.private_key), .setting = SSL("privateKey")},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.private_key_password), .setting = SSL("privateKeyPassword"), .is_secret = true},
    {NULL, AG_OPTION_FLAG, AT(spark_ssl.needs_client_auth), .setting = SSL("needClientAuth")},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.trust_store), .setting = SSL("trustStore")},
    {NULL, AG_OPTION_TEXT, AT(spark_ssl.trust_store_password), .setting = SSL("trustStorePassword"), .is_secret = true},
    {NULL, AG_OPTION_TEXT, AT(tls.protocol), .setting = SSL("protocol")},
    {NULL, AG_OPTION_TEXT, AT(tls.ciphers), .setting = SSL("enabledAlgorithms")},

    {"oidc-issuer", AG_OPTION_TEXT, AT(identity.oidc.issuer), "URL", NULL, "trust this OpenID Connect provider"},
    {"oidc-client-id", AG_OPTION_TEXT, AT(identity.oidc.client_id), "ID", NULL,
     "sign browsers in there as this client"},
    {"oidc-client-secret-file", AG_OPTION_TEXT, AT(identity.oidc.client_secret_file), "FILE", NULL,
     "the client's secret, unless it is a public client"},
    {"oidc-scopes", AG_OPTION_TEXT, AT(identity.oidc.scopes), "SCOPES", "openid profile email",
     "what to ask the provider for"},
    {"oidc-ca", AG_OPTION_TEXT, AT(identity.oidc.ca_file), "FILE", NULL,
     "the authorities of the provider's certificate, in PEM (the system's)"},
    {"session-lifetime", AG_OPTION_DURATION, AT(identity.sessions.lifetime), "DURATION", NULL,
     "how long a sign-in lasts (8h)"},
    {"session-secret-file", AG_OPTION_TEXT, AT(identity.sessions.secret_file), "FILE", NULL,
     "sign sessions with this secret (one in the data directory)"},

    {"jwt-keys", AG_OPTION_TEXT, AT(identity.keys_file), "FILE", NULL,
     "take tokens signed for these public keys, in PEM or a JWKS"},
    {"jwt-secret-file", AG_OPTION_TEXT, AT(identity.secret_file), "FILE", NULL, "take tokens signed with this secret"},
    {"jwt-issuer", AG_OPTION_TEXT, AT(identity.rules.issuer), "ISSUER", NULL, "the iss that tokens must have"},
    {"jwt-audience", AG_OPTION_TEXT, AT(identity.rules.audience), "AUDIENCE", NULL, "the aud that tokens must have"},
    {"jwt-user-claim", AG_OPTION_TEXT, AT(identity.rules.user_claim), "CLAIM", "sub", "where a token names its user"},
    {"jwt-groups-claim", AG_OPTION_TEXT, AT(identity.rules.groups_claim), "CLAIM", "groups",
     "where a token lists its user's groups"},
    {"jwt-cookie", AG_OPTION_TEXT, AT(identity.cookie), "NAME", NULL, "also look for the token in this cookie"},
    {"user-header", AG_OPTION_TEXT, AT(identity.user_header), "NAME", NULL,
     "take the user from this header, which a trusted proxy sets"},
    {"groups-header", AG_OPTION_TEXT, AT(identity.groups_header), "NAME", NULL, "and the user's groups from this one"},
    {"trusted-proxy", AG_OPTION_TEXTS, AT(proxies), "CIDR", NULL, "an address or range of such a proxy; may repeat"},
    {NULL, AG_OPTION_TEXT, AT(groups_mapping), .setting = "spark.user.groups.mapping"},

    {"acls", AG_OPTION_FLAG, AT(policy.has_acls), NULL, NULL, "show each application only to those whom its log allows",
     .setting = "spark.history.ui.acls.enable"},
    {"admins", AG_OPTION_TEXT, AT(policy.admins), "USERS", NULL, "who may see and do everything, with commas between",
     .setting = "spark.history.ui.admin.acls"},
    {"admin-groups", AG_OPTION_TEXT, AT(policy.admin_groups), "GROUPS", NULL, "the same, by group",
     .setting = "spark.history.ui.admin.acls.groups"},
    {"allow-actions", AG_OPTION_FLAG, AT(policy.allows_actions), NULL, NULL,
     "let admins re-index, and make, restore and dispose of savepoints"},

    {NULL, AG_OPTION_TEXT, AT(headers.xss_protection), .default_value = "1; mode=block",
     .setting = "spark.ui.xXssProtection"},
    {NULL, AG_OPTION_FLAG, AT(headers.forbids_sniffing), .default_value = "true",
     .setting = "spark.ui.xContentTypeOptions.enabled"},
    {NULL, AG_OPTION_TEXT, AT(headers.strict_transport), .setting = "spark.ui.strictTransportSecurity"},
    {NULL, AG_OPTION_TEXT, AT(headers.framing_from), .setting = "spark.ui.allowFramingFrom"},
    {0},
};

static bool needs(const void *given, const char *option, bool has_other, const char *other, ag_error *err)
{
    return !given || has_other || ag_fail(err, AG_BAD_REQUEST, "%s needs %s", option, other);
}

static bool read_password(const char *path, ag_arena *arena, const char **password, ag_error *err)
{
    ag_buf content = {0};
    bool is_read = ag_read_file(path, &content, err);
    char *text = (char *)ag_arena_str(arena, ag_buf_str(&content)).ptr;
    text[strcspn(text, "\r\n")] = '\0';
    *password = text;
    ag_buf_free(&content);
    return is_read;
}

static bool take_spark_ssl(const ag_security_options *given, ag_tls_options *tls, ag_error *err)
{
    __typeof__(given->spark_ssl) ssl = given->spark_ssl;
    if (!tls->certificate) {
        tls->certificate = ssl.key_store ? ssl.key_store : ssl.cert_chain;
        tls->key = tls->key || ssl.key_store ? tls->key : ssl.private_key;
        const char *store_password = ssl.key_store_password ? ssl.key_store_password : ssl.key_password;
        tls->password = ssl.key_store ? store_password : ssl.private_key_password;
        tls->key_password = ssl.key_password;
    }
    if (ssl.needs_client_auth && !tls->client_authorities) {
        tls->client_authorities = ssl.trust_store;
        tls->authorities_password = ssl.trust_store_password;
    }
    if (!tls->certificate)
        return ag_fail(err, AG_BAD_REQUEST, "spark.ssl.enabled needs spark.ssl.keyStore or --tls-cert");
    return !ssl.needs_client_auth || tls->client_authorities ||
           ag_fail(err, AG_BAD_REQUEST, "spark.ssl.needClientAuth needs spark.ssl.trustStore or --tls-client-ca");
}

/* With Spark's settings, the ports are Spark's too, so that its clients and bookmarks go on working. */
static bool resolve_tls_port(const ag_security_options *given, ag_http_options *http, ag_error *err)
{
    bool is_sparks = given->spark_ssl.is_enabled;
    const char *text = given->tls_port || !is_sparks ? given->tls_port : given->spark_ssl.port;
    http->tls_port = !is_sparks ? -1 : http->port ? http->port + SPARK_TLS_PORT_OFFSET : 0;
    if ((text && (!ag_str_to_i64(ag_str_of(text), &http->tls_port) || http->tls_port < 0)) ||
        http->tls_port > UINT16_MAX)
        return ag_fail(err, AG_BAD_REQUEST, "--tls-port and spark.ssl.historyServer.port take a number up to 65535");
    if (http->port && http->tls_port == http->port)
        http->tls_port = -1;
    return true;
}

static bool resolve_tls(const ag_security_options *given, ag_arena *arena, ag_http_options *http, ag_error *err)
{
    ag_tls_options *tls = &http->tls;
    *tls = given->tls;
    if (given->spark_ssl.is_enabled && !take_spark_ssl(given, tls, err))
        return false;
    return needs(tls->key, "--tls-key", tls->certificate, "--tls-cert", err) &&
           needs(tls->client_authorities, "--tls-client-ca", tls->certificate, "--tls-cert", err) &&
           needs(given->tls_port, "--tls-port", tls->certificate, "--tls-cert", err) &&
           needs(given->tls_password_file, "--tls-password-file", tls->certificate, "--tls-cert", err) &&
           (!given->tls_password_file || read_password(given->tls_password_file, arena, &tls->password, err)) &&
           resolve_tls_port(given, http, err);
}

static bool resolve_proxies(ag_words proxies, ag_arena *arena, ag_identity_options *identity, ag_error *err)
{
    AG_EACH (word, proxies)
        for (ag_str rest = ag_str_of(*word), item; ag_str_split(&rest, ',', &item);) {
            ag_network network;
            if (!ag_network_parse(ag_str_trim(item), &network))
                return ag_fail(err, AG_BAD_REQUEST,
                               "--trusted-proxy takes an address or a range such as 10.0.0.0/8, not \"%.*s\"",
                               AG_FMT(item));
            AG_APPEND(arena, identity->proxies, network);
        }
    return true;
}

static bool check_url(const char *url, const char *option, ag_error *err)
{
    return (ag_is_safe_url(url) && !strchr(url, '?')) ||
           ag_fail(err, AG_BAD_REQUEST, "for OpenID Connect, %s must be an https:// address, unless it is on loopback",
                   option);
}

static bool resolve_oidc(ag_identity_options *identity, ag_str public_url, ag_error *err)
{
    ag_oidc_options *oidc = &identity->oidc;
    bool asks_for_openid = false;
    for (ag_str rest = ag_str_of(oidc->scopes), scope; ag_str_split(&rest, ' ', &scope);)
        asks_for_openid |= ag_str_is(scope, "openid");
    oidc->public_url = public_url;
    return needs(oidc->client_id, "--oidc-client-id", oidc->issuer, "--oidc-issuer", err) &&
           needs(oidc->ca_file, "--oidc-ca", oidc->issuer, "--oidc-issuer", err) &&
           needs(oidc->client_secret_file, "--oidc-client-secret-file", oidc->client_id, "--oidc-client-id", err) &&
           needs(oidc->issuer, "--oidc-issuer", oidc->client_id || identity->rules.audience,
                 "--oidc-client-id for browsers, or --jwt-audience for tokens", err) &&
           needs(oidc->client_id, "--oidc-client-id", public_url.ptr, "--public-url", err) &&
           needs(oidc->scopes, "--oidc-scopes", asks_for_openid, "openid among them, with spaces between", err) &&
           (!oidc->issuer || check_url(oidc->issuer, "--oidc-issuer", err)) &&
           (!oidc->client_id || check_url(public_url.ptr, "--public-url", err));
}

/* Replicas have the same scope. Once it changes, a name in an earlier session may mean somebody else. */
static bool resolve_sessions(ag_http_options *http, ag_arena *arena, ag_error *err)
{
    ag_identity_options *identity = &http->identity;
    ag_session_options *sessions = &identity->sessions;
    const char *source = "--oidc-client-id or Hadoop's AuthenticationFilter";
    if (!needs(sessions->secret_file, "--session-secret-file", ag_has_sessions(identity), source, err))
        return false;
    const char *parts[] = {identity->oidc.issuer, identity->oidc.client_id, identity->rules.user_claim,
                           identity->rules.groups_claim, identity->spnego.name_rules};
    sessions->scope = http->public_url;
    for (size_t i = 0; i < AG_COUNT(parts); i++)
        sessions->scope = ag_arena_printf(arena, "%.*s\n%s", AG_FMT(sessions->scope), parts[i] ? parts[i] : "");
    sessions->is_secure =
        http->public_url.ptr ? ag_str_starts(http->public_url, "https") : http->tls.certificate != NULL;
    if (!sessions->lifetime)
        sessions->lifetime = DEFAULT_SESSION_LIFETIME;
    return (sessions->lifetime >= 1000 && sessions->lifetime <= AG_MAX_SESSION_SECONDS * INT64_C(1000)) ||
           ag_fail(err, AG_BAD_REQUEST, "--session-lifetime takes from 1s to 365d");
}

static bool resolve_identity(const ag_security_options *given, ag_arena *arena, ag_http_options *http, ag_error *err)
{
    ag_identity_options *identity = &http->identity;
    *identity = given->identity;
    if (!resolve_oidc(identity, http->public_url, err) || !ag_filters_resolve(&given->filters, arena, identity, err) ||
        !resolve_proxies(given->proxies, arena, identity, err) || !resolve_sessions(http, arena, err))
        return false;
    const char *keys = "--jwt-keys or --jwt-secret-file";
    return needs(identity->user_header, "--user-header", identity->proxies.count, "--trusted-proxy", err) &&
           needs(identity->proxies.items, "--trusted-proxy", identity->user_header, "--user-header", err) &&
           needs(identity->groups_header, "--groups-header", identity->user_header, "--user-header", err) &&
           needs(identity->rules.issuer, "--jwt-issuer", ag_has_own_keys(identity), keys, err) &&
           needs(identity->rules.audience, "--jwt-audience", ag_takes_tokens(identity), keys, err) &&
           needs(identity->cookie, "--jwt-cookie", ag_takes_tokens(identity), keys, err);
}

static bool resolve_policy(const ag_security_options *given, const ag_identity_options *identity, ag_policy *policy,
                           ag_error *err)
{
    *policy = given->policy;
    policy->needs_identity = ag_identifies_users(identity);
    if (!given->groups_mapping || !strcmp(given->groups_mapping, SYSTEM_GROUPS))
        policy->groups_of = ag_system_groups;
    else if (policy->needs_identity)
        ag_log_message(AG_WARNING,
                       "spark.user.groups.mapping: afterglow cannot run %s, so only a token or a proxy gives groups",
                       given->groups_mapping);
    if ((policy->has_acls || policy->allows_actions) && !policy->needs_identity)
        return ag_fail(err, AG_BAD_REQUEST, "%s needs a way to tell who asks: " AG_IDENTITY_OPTIONS,
                       policy->has_acls ? "--acls or spark.history.ui.acls.enable" : "--allow-actions");
    return !policy->allows_actions || policy->admins || policy->admin_groups ||
           ag_fail(err, AG_BAD_REQUEST, "--allow-actions needs --admins or --admin-groups");
}

/* A server with a source of identity is reached under names that it cannot know, so it checks them only on request. */
static bool resolve_hosts(ag_words names, bool has_identity, ag_arena *arena, ag_http_options *http, ag_error *err)
{
    ag_host_options *hosts = &http->hosts;
    *hosts = (ag_host_options){has_identity ? AG_CHECK_NO_HOSTS : AG_CHECK_HOSTS_ON_LOOPBACK};
    if (names.count)
        hosts->check = AG_CHECK_ALL_HOSTS;
    AG_EACH (word, names)
        for (ag_str rest = ag_str_of(*word), item; ag_str_split(&rest, ',', &item);)
            if (ag_str_is(ag_str_trim(item), "*"))
                hosts->check = AG_CHECK_NO_HOSTS;
            else if (!ag_hosts_allow(hosts, ag_str_trim(item), arena))
                return ag_fail(err, AG_BAD_REQUEST,
                               "--allow-host takes a host name, an address, *.DOMAIN or *, not \"%.*s\"", AG_FMT(item));
    /* Many systems resolve the machine's own name to a loopback address. */
    char machine[HOST_NAME_MAX + 1] = "";
    if (!gethostname(machine, sizeof machine))
        ag_hosts_allow(hosts, ag_str_of(machine), arena);
    ag_hosts_allow(hosts, ag_str_of(http->address), arena);
    return true;
}

static bool check_header(const char *value, const char *forbidden, const char *setting, ag_error *err)
{
    for (const char *c = value; c && *c; c++)
        if (!isascii(*c) || !isprint(*c) || strchr(forbidden, *c))
            return ag_fail(err, AG_BAD_REQUEST, "%s: \"%s\" cannot be sent in its header", setting, value);
    return true;
}

bool ag_security_options_resolve(const ag_security_options *given, ag_arena *arena, ag_http_options *http,
                                 ag_policy *policy, ag_error *err)
{
    http->headers = given->headers;
    return check_header(given->headers.xss_protection, "", "spark.ui.xXssProtection", err) &&
           check_header(given->headers.strict_transport, "", "spark.ui.strictTransportSecurity", err) &&
           check_header(given->headers.framing_from, " ;,", "spark.ui.allowFramingFrom", err) &&
           resolve_tls(given, arena, http, err) && resolve_identity(given, arena, http, err) &&
           resolve_policy(given, &http->identity, policy, err) &&
           resolve_hosts(given->hosts, policy->needs_identity, arena, http, err);
}
