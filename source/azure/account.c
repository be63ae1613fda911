#include "source/azure/account.h"

#include "base/base64.h"
#include "base/url.h"
#include "source/core/backend.h"

#define CONNECTION_STRING "AZURE_STORAGE_CONNECTION_STRING"
#define SERVICE_ENDPOINT "AZURE_STORAGE_SERVICE_ENDPOINT"

typedef struct {
    ag_azure_container *container;
    const char *hosts[2]; /* A setting may use the account's dfs or blob name. The URL's comes first. */
    const char *blob_host;
    const char *connection; /* This is NULL if the connection string is another account's. */
    bool has_own_variables; /* The other variables name this account, or none. */
} search;

static ag_str connection_part(const char *connection, const char *name)
{
    ag_str rest = ag_str_of(connection), part, found;
    while (rest.ptr && ag_str_split(&rest, ';', &part))
        if (ag_str_split(&part, '=', &found) && ag_str_is_nocase(ag_str_trim(found), name) && ag_str_trim(part).len)
            return ag_str_trim(part);
    return AG_NO_STR;
}

/* ADLS is read through its account's Blob service, which has the same files. */
static bool parse_authority(const char *authority, search *s, ag_error *err)
{
    ag_arena *arena = &s->container->arena;
    ag_str host = ag_str_of(authority), name, account, service = {0};
    if (!ag_str_split(&host, '@', &name) || !ag_name_has_only(name, "-$") || !ag_name_has_only(host, "-.:"))
        return ag_fail(err, AG_BAD_REQUEST, "an Azure location begins with CONTAINER@ACCOUNT.dfs.core.windows.net");
    ag_str suffix = host;
    ag_str_split(&suffix, '.', &account);
    s->container->container = ag_arena_str(arena, name).ptr;
    s->container->account = ag_arena_str(arena, account).ptr;
    if (!suffix.len)
        suffix = AG_STR("dfs.core.windows.net");
    ag_str_split(&suffix, '.', &service);
    bool is_dfs = ag_str_is(service, "dfs");
    if (!is_dfs && !ag_str_is(service, "blob")) {
        s->hosts[0] = s->hosts[1] = s->blob_host = ag_arena_str(arena, host).ptr;
        return true;
    }
    s->hosts[!is_dfs] = ag_arena_printf(arena, "%.*s.dfs.%.*s", AG_FMT(account), AG_FMT(suffix)).ptr;
    s->hosts[is_dfs] = s->blob_host = ag_arena_printf(arena, "%.*s.blob.%.*s", AG_FMT(account), AG_FMT(suffix)).ptr;
    return true;
}

static bool set_endpoint(ag_azure_container *container, ag_str url, const char *source, ag_error *err)
{
    while (ag_str_ends(url, "/"))
        url.len--;
    size_t scheme = ag_str_starts(url, "https://") ? 8 : ag_str_starts(url, "http://") ? 7 : 0;
    ag_str rest = ag_str_from(url, scheme), host;
    if (!scheme || !ag_name_has_only(rest, "-._:/[]") || !ag_str_split(&rest, '/', &host) || !host.len)
        return ag_fail(err, AG_BAD_REQUEST, "%s must give an endpoint as http[s]://HOST[:PORT][/ACCOUNT]", source);
    size_t origin = scheme + host.len;
    container->origin = ag_arena_str(&container->arena, ag_str_head(url, origin)).ptr;
    container->path =
        ag_arena_printf(&container->arena, "%.*s/%s", AG_FMT(ag_str_from(url, origin)), container->container).ptr;
    return true;
}

static bool find_endpoint(const search *s, ag_error *err)
{
    ag_azure_container *container = s->container;
    const char *name = SERVICE_ENDPOINT;
    ag_str connected = connection_part(s->connection, "BlobEndpoint");
    if (s->has_own_variables && ag_getenv(name))
        return set_endpoint(container, ag_str_of(ag_getenv(name)), name, err);
    if (connected.ptr)
        return set_endpoint(container, connected, CONNECTION_STRING, err);
    return set_endpoint(container, ag_arena_printf(&container->arena, "https://%s", s->blob_host), "the location", err);
}

typedef enum { KEY, SAS } secret_kind;

typedef struct {
    secret_kind kind;
    ag_str text;
    const char *source;
} secret;

/* The rows are in the order of their precedence. Each is followed by as much as it names. */
static secret secret_from_settings(const search *s)
{
    typedef enum { CONTAINER_AND_HOST, HOST, NOTHING } scope;
    static const struct {
        const char *name;
        scope scope;
        secret_kind kind;
    } rows[] = {
        {"fs.azure.sas.fixed.token", CONTAINER_AND_HOST, SAS},
        {"fs.azure.sas", CONTAINER_AND_HOST, SAS},
        {"fs.azure.sas.fixed.token", HOST, SAS},
        {"fs.azure.account.key", HOST, KEY},
        {"fs.azure.sas.fixed.token", NOTHING, SAS},
        {"fs.azure.account.key", NOTHING, KEY},
    };
    ag_arena *arena = &s->container->arena;
    for (size_t i = 0; i < AG_COUNT(rows); i++)
        for (size_t j = 0; j < AG_COUNT(s->hosts); j++) {
            const char *name = rows[i].name;
            if (rows[i].scope == CONTAINER_AND_HOST)
                name = ag_arena_printf(arena, "%s.%s", name, s->container->container).ptr;
            if (rows[i].scope != NOTHING)
                name = ag_arena_printf(arena, "%s.%s", name, s->hosts[j]).ptr;
            const char *value = ag_hadoop_setting("%s", name);
            if (value)
                return (secret){rows[i].kind, ag_str_of(value), name};
        }
    return (secret){0};
}

static secret secret_from_variables(const search *s)
{
    static const struct {
        const char *name, *part;
        secret_kind kind;
    } rows[] = {
        {"AZURE_STORAGE_SAS_TOKEN", NULL, SAS},   {"AZURE_STORAGE_KEY", NULL, KEY},
        {"AZURE_STORAGE_ACCOUNT_KEY", NULL, KEY}, {CONNECTION_STRING, "SharedAccessSignature", SAS},
        {CONNECTION_STRING, "AccountKey", KEY},
    };
    for (size_t i = 0; i < AG_COUNT(rows); i++) {
        ag_str text = rows[i].part ? connection_part(s->connection, rows[i].part)
                                   : ag_str_of(s->has_own_variables ? ag_getenv(rows[i].name) : NULL);
        if (text.ptr)
            return (secret){rows[i].kind, text, rows[i].name};
    }
    return (secret){0};
}

static bool set_key(ag_azure_container *container, ag_str text, ag_error *err)
{
    container->key = text.len % 4 ? AG_NO_STR : ag_base64_decode(text, &container->arena);
    return container->key.len ||
           ag_fail(err, AG_BAD_REQUEST, "%s is no account key: it is not base64", container->source);
}

static bool set_sas(ag_azure_container *container, ag_str text, ag_error *err)
{
    text = ag_str_from(text, ag_str_starts(text, "?"));
    if (!ag_str_starts(text, "sig=") && !ag_str_find(text, AG_STR("&sig=")))
        return ag_fail(err, AG_BAD_REQUEST, "%s is no SAS token: it has no sig=", container->source);
    ag_buf query = {0};
    ag_url_encode(&query, text, "%&=:/,"); /* A bare "+" in a signature would be read as a space. */
    container->sas = ag_arena_str(&container->arena, ag_buf_str(&query)).ptr;
    ag_buf_free(&query);
    return true;
}

static const char *account_setting(const void *context, const char *name)
{
    const search *s = context;
    return AG_EITHER(
        AG_EITHER(ag_hadoop_setting("%s.%s", name, s->hosts[0]), ag_hadoop_setting("%s.%s", name, s->hosts[1])),
        ag_hadoop_setting("%s", name));
}

/* A token opens every account that its identity may read, so an unknown host does not get one unasked. */
static bool may_get_ambient_token(const search *s)
{
    static const char *const domains[] = {".core.windows.net", ".core.chinacloudapi.cn", ".core.usgovcloudapi.net",
                                          ".fabric.microsoft.com"};
    bool is_azures = false;
    for (size_t i = 0; i < AG_COUNT(domains); i++)
        is_azures |= ag_host_is_in(ag_str_of(s->blob_host), domains[i]);
    return is_azures;
}

static bool use_identity(ag_azure_container *container, ag_error *err)
{
    const char *owner = ag_arena_printf(&container->arena, "the account %s", container->account).ptr;
    if (!ag_url_is_private(container->origin))
        return ag_fail(err, AG_BAD_REQUEST, "%s needs an https:// endpoint, since it gets a token", owner);
    container->keyring = ag_keyring_new(ag_entra_token_find, &container->identity, &container->defaults, owner);
    return true;
}

/* Where the settings name a Java class that cannot run here, the machine's own identity takes its place. */
static bool find_credentials(const search *s, ag_error *err)
{
    ag_azure_container *container = s->container;
    ag_str type = ag_str_of(account_setting(s, "fs.azure.account.auth.type"));
    bool wants_token = ag_str_is_nocase(type, "OAuth") || ag_str_is_nocase(type, "Custom");
    if (wants_token && !ag_entra_from_settings(account_setting, s, &container->arena, &container->identity, err))
        return false;
    if (container->identity.kind)
        return use_identity(container, err);
    secret found = secret_from_settings(s);
    if (!found.source)
        found = secret_from_variables(s);
    if ((container->source = found.source))
        return (found.kind == KEY ? set_key : set_sas)(container, ag_str_trim(found.text), err);
    if ((wants_token || may_get_ambient_token(s)) &&
        !ag_entra_from_variables(wants_token, &container->arena, &container->identity, err))
        return false;
    return !container->identity.kind || use_identity(container, err);
}

/* The account in an endpoint such as https://ACCOUNT.blob.core.windows.net. Absent for an emulator or a gateway. */
static ag_str account_in(ag_str endpoint)
{
    ag_str host = ag_url_authority(endpoint), account = AG_NO_STR;
    if (ag_str_contains_nocase(host, AG_STR(".blob.core.")) || ag_str_contains_nocase(host, AG_STR(".dfs.core.")))
        ag_str_split(&host, '.', &account);
    if (ag_str_ends(account, "-secondary"))
        account.len -= strlen("-secondary");
    return account;
}

/* Variables that name one account, even if only by its endpoint, give no other account a secret or an endpoint. */
static bool choose_variables(search *s, ag_error *err)
{
    const char *account = s->container->account, *connection = ag_getenv(CONNECTION_STRING);
    ag_str named =
        ag_str_or(ag_str_of(ag_getenv("AZURE_STORAGE_ACCOUNT")), account_in(ag_str_of(ag_getenv(SERVICE_ENDPOINT))));
    ag_str connected =
        ag_str_or(connection_part(connection, "AccountName"), account_in(connection_part(connection, "BlobEndpoint")));
    s->has_own_variables = !named.ptr || ag_str_is_nocase(named, account);
    s->connection = !connected.ptr || ag_str_is_nocase(connected, account) ? connection : NULL;
    return !connection_part(connection, "UseDevelopmentStorage").ptr ||
           ag_fail(err, AG_BAD_REQUEST,
                   CONNECTION_STRING " needs BlobEndpoint and AccountKey in place of UseDevelopmentStorage");
}

ag_azure_container *ag_azure_container_new(const char *authority, ag_error *err)
{
    static const ag_limit_names limits = {.retries = "fs.azure.io.retry.max.retries",
                                          .first_pause = "fs.azure.io.retry.min.backoff.interval",
                                          .max_pause = "fs.azure.io.retry.max.backoff.interval",
                                          .connect_timeout = "fs.azure.http.connection.timeout",
                                          .read_timeout = "fs.azure.http.read.timeout"};
    search s = {AG_NEW(ag_azure_container)};
    s.container->defaults = AG_OBJECT_STORE_DEFAULTS;
    if (parse_authority(authority, &s, err) && choose_variables(&s, err) && find_endpoint(&s, err) &&
        ag_limits_read(&limits, account_setting, &s, &s.container->defaults, err) && find_credentials(&s, err))
        return s.container;
    ag_arena_free(&s.container->arena);
    free(s.container);
    return NULL;
}
