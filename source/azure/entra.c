#include "source/azure/entra.h"

#define RESOURCE "https://storage.azure.com/"
#define OAUTH "fs.azure.account.oauth2."

static ag_str without_last_slash(const char *url)
{
    ag_str text = ag_str_of(url);
    return ag_str_head(text, text.len - ag_str_ends(text, "/"));
}

/* Either argument may be NULL, for the variable. NULL if there is no tenant. */
static const char *token_url(const char *authority, const char *tenant, ag_arena *arena)
{
    authority = AG_EITHER(authority, AG_EITHER(ag_getenv("AZURE_AUTHORITY_HOST"), "https://login.microsoftonline.com"));
    tenant = AG_EITHER(tenant, ag_getenv("AZURE_TENANT_ID"));
    return tenant
               ? ag_arena_printf(arena, "%.*s/%s/oauth2/v2.0/token", AG_FMT(without_last_slash(authority)), tenant).ptr
               : NULL;
}

/* App Service and Container Apps name an endpoint of their own. */
static void find_managed_endpoint(ag_entra_identity *identity, ag_arena *arena)
{
    identity->secret = ag_getenv("IDENTITY_ENDPOINT") ? ag_getenv("IDENTITY_HEADER") : NULL;
    ag_str host =
        without_last_slash(AG_EITHER(ag_getenv("AZURE_POD_IDENTITY_AUTHORITY_HOST"), "http://169.254.169.254"));
    identity->url = identity->secret ? ag_getenv("IDENTITY_ENDPOINT")
                                     : ag_arena_printf(arena, "%.*s/metadata/identity/oauth2/token", AG_FMT(host)).ptr;
}

static bool complete(ag_entra_identity *identity, ag_arena *arena, ag_error *err)
{
    static const char *const kinds[] = {[AG_CLIENT_SECRET] = "client secret",
                                        [AG_WORKLOAD_IDENTITY] = "workload identity",
                                        [AG_MANAGED_IDENTITY] = "managed identity"};
    const char *client = identity->client_id = AG_EITHER(identity->client_id, ag_getenv("AZURE_CLIENT_ID"));
    identity->origin = ag_arena_printf(arena, "Entra ID (the %s%s%s)", kinds[identity->kind], client ? " of " : "",
                                       AG_EITHER(client, ""))
                           .ptr;
    if (identity->kind == AG_MANAGED_IDENTITY) {
        if (!identity->url)
            find_managed_endpoint(identity, arena);
        return true;
    }
    const char *missing = NULL;
    if (!client)
        missing = OAUTH "client.id or AZURE_CLIENT_ID";
    else if (!identity->url)
        missing =
            identity->token_file ? OAUTH "msi.tenant or AZURE_TENANT_ID" : OAUTH "client.endpoint or AZURE_TENANT_ID";
    else if (!identity->token_file && !identity->secret)
        missing = OAUTH "client.secret or AZURE_CLIENT_SECRET";
    return !missing || ag_fail(err, AG_BAD_REQUEST, "Azure's %s needs %s", kinds[identity->kind], missing);
}

bool ag_entra_from_settings(ag_setting_finder *find, const void *context, ag_arena *arena, ag_entra_identity *identity,
                            ag_error *err)
{
    ag_str provider = ag_str_of(find(context, "fs.azure.account.oauth.provider.type"));
    if (ag_str_ends(provider, ".ClientCredsTokenProvider")) {
        identity->kind = AG_CLIENT_SECRET;
        identity->url = AG_EITHER(find(context, OAUTH "client.endpoint"), token_url(NULL, NULL, arena));
        identity->secret = AG_EITHER(find(context, OAUTH "client.secret"), ag_getenv("AZURE_CLIENT_SECRET"));
    } else if (ag_str_ends(provider, ".WorkloadIdentityTokenProvider")) {
        identity->kind = AG_WORKLOAD_IDENTITY;
        identity->url = token_url(find(context, OAUTH "msi.authority"), find(context, OAUTH "msi.tenant"), arena);
        identity->token_file =
            AG_EITHER(AG_EITHER(find(context, OAUTH "token.file"), ag_getenv("AZURE_FEDERATED_TOKEN_FILE")),
                      "/var/run/secrets/azure/tokens/azure-identity-token");
    } else if (ag_str_ends(provider, ".MsiTokenProvider")) {
        identity->kind = AG_MANAGED_IDENTITY;
        identity->url = find(context, OAUTH "msi.endpoint");
    } else
        return true;
    identity->client_id = find(context, OAUTH "client.id");
    return complete(identity, arena, err);
}

bool ag_entra_from_variables(bool is_wanted, ag_arena *arena, ag_entra_identity *identity, ag_error *err)
{
    if ((identity->secret = ag_getenv("AZURE_CLIENT_SECRET")))
        identity->kind = AG_CLIENT_SECRET;
    else if ((identity->token_file = ag_getenv("AZURE_FEDERATED_TOKEN_FILE")))
        identity->kind = AG_WORKLOAD_IDENTITY;
    else if (is_wanted || ag_getenv("AZURE_CLIENT_ID") || ag_getenv("IDENTITY_ENDPOINT"))
        identity->kind = AG_MANAGED_IDENTITY;
    else
        return true;
    if (identity->kind != AG_MANAGED_IDENTITY)
        identity->url = token_url(NULL, NULL, arena);
    return complete(identity, arena, err);
}

/* The metadata service answers 404 and 410 while it is being updated. */
static bool is_retryable_at_metadata_service(void *context, const ag_client_response *response)
{
    (void)context;
    return response->status == 404 || response->status == 410 || ag_status_is_retryable(response->status);
}

static bool ask_as_managed(const ag_entra_identity *identity, const ag_credential_search *search, ag_credentials *found,
                           ag_error *err)
{
    ag_str query = AG_FORM(search->arena, {"api-version", identity->secret ? "2019-08-01" : "2018-02-01"},
                           {"resource", RESOURCE}, {"client_id", identity->client_id});
    ag_issuer_request request = {identity->origin,
                                 "GET",
                                 ag_arena_printf(search->arena, "%s?%s", identity->url, query.ptr).ptr,
                                 {{"Metadata", "true"}, {"X-IDENTITY-HEADER", identity->secret}},
                                 .secret = ag_str_of(identity->secret),
                                 .is_local = true,
                                 .is_retryable = is_retryable_at_metadata_service};
    return ag_issuer_get_token(search, &request, found, err);
}

bool ag_entra_token_find(const void *context, const ag_credential_search *search, ag_credentials *found, ag_error *err)
{
    const ag_entra_identity *identity = context;
    if (identity->kind == AG_MANAGED_IDENTITY)
        return ask_as_managed(identity, search, found, err);
    ag_issuer_request request = {identity->origin,
                                 "POST",
                                 identity->url,
                                 {AG_FORM_HEADER},
                                 .secret = ag_arena_str(search->arena, ag_str_trim(ag_str_of(identity->secret)))};
    bool is_federated = identity->kind == AG_WORKLOAD_IDENTITY, takes_scope = strstr(identity->url, "/oauth2/v2.0/");
    if (is_federated && !ag_token_file_read(identity->token_file, search->arena, &request.secret, err))
        return false;
    request.body = AG_FORM(
        search->arena, {"grant_type", "client_credentials"}, {"client_id", identity->client_id},
        {takes_scope ? "scope" : "resource", takes_scope ? RESOURCE ".default" : RESOURCE},
        {"client_assertion_type", is_federated ? "urn:ietf:params:oauth:client-assertion-type:jwt-bearer" : NULL},
        {is_federated ? "client_assertion" : "client_secret", request.secret.ptr});
    return ag_issuer_get_token(search, &request, found, err);
}
