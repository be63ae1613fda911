#include "server/auth/spnego.h"

#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <krb5.h>

#include "base/base64.h"
#include "base/log.h"
#include "server/auth/name_rules.h"

struct ag_spnego {
    const ag_spnego_options *options;
    ag_name_rules *rules;
};

typedef struct {
    OM_uint32 major, minor;
} gss_status;

/* The mechanism's own code says more than GSSAPI's, where there is one. */
static const char *describe(gss_status status, ag_arena *arena)
{
    bool has_detail = status.minor && GSS_ROUTINE_ERROR(status.major) != GSS_S_DEFECTIVE_TOKEN;
    gss_buffer_desc text = {0};
    OM_uint32 ignored, more = 0;
    gss_display_status(&ignored, has_detail ? status.minor : status.major,
                       has_detail ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &more, &text);
    const char *copy = ag_arena_printf(arena, "%.*s", AG_FMT(((ag_str){text.value, text.length}))).ptr;
    gss_release_buffer(&ignored, &text);
    return copy;
}

/* A service's name without a host stands for all its principals in the keytab. */
static gss_status import_own_name(const char *principal, gss_name_t *name)
{
    bool is_any_host = !strcmp(principal, "*") || ag_str_starts(ag_str_of(principal), "HTTP/_HOST");
    const char *text = is_any_host ? "HTTP" : principal;
    gss_status status;
    status.major =
        gss_import_name(&status.minor, &(gss_buffer_desc){strlen(text), (void *)text},
                        is_any_host ? GSS_C_NT_HOSTBASED_SERVICE : (gss_OID)GSS_KRB5_NT_PRINCIPAL_NAME, name);
    return status;
}

/* Some clients send a bare Kerberos token, so both mechanisms are taken. SPNEGO may choose only Kerberos, and so not
 * NTLM where that is installed. */
static gss_status acquire(const ag_spnego_options *options, bool negotiates, gss_cred_id_t *credential)
{
    gss_OID_desc mechanisms[] = {*gss_mech_krb5, {6, "\x2b\x06\x01\x05\x05\x02"}};
    gss_key_value_set_desc store = {1, &(gss_key_value_element_desc){"keytab", options->keytab}};
    gss_name_t name = GSS_C_NO_NAME;
    gss_status status = import_own_name(options->principal, &name);
    if (!status.major)
        status.major = gss_acquire_cred_from(&status.minor, name, GSS_C_INDEFINITE,
                                             &(gss_OID_set_desc){negotiates ? 2 : 1, mechanisms}, GSS_C_ACCEPT, &store,
                                             credential, NULL, NULL);
    if (!status.major && negotiates)
        status.major = gss_set_neg_mechs(&status.minor, *credential, &(gss_OID_set_desc){1, mechanisms});
    gss_release_name(&(OM_uint32){0}, &name);
    return status;
}

static bool check_keytab(const ag_spnego_options *options, ag_error *err)
{
    ag_arena arena = {0};
    gss_cred_id_t credential = GSS_C_NO_CREDENTIAL;
    gss_status status = acquire(options, false, &credential);
    if (status.major)
        ag_fail(err, AG_BAD_REQUEST, "cannot accept Kerberos tickets as %s with %s: %s", options->principal,
                options->keytab, describe(status, &arena));
    gss_release_cred(&(OM_uint32){0}, &credential);
    ag_arena_free(&arena);
    return !status.major;
}

static ag_name_rules *read_rules(const ag_spnego_options *options, ag_error *err)
{
    krb5_context context = NULL;
    char *realm = NULL;
    if (!krb5_init_context(&context))
        krb5_get_default_realm(context, &realm);
    ag_name_rules *rules = ag_name_rules_new(options->name_rules, options->has_mit_rules, realm, err);
    if (context) {
        krb5_free_default_realm(context, realm);
        krb5_free_context(context);
    }
    return rules;
}

ag_spnego *ag_spnego_new(const ag_spnego_options *options, ag_error *err)
{
    ag_name_rules *rules = check_keytab(options, err) ? read_rules(options, err) : NULL;
    if (!rules)
        return NULL;
    ag_spnego *spnego = AG_NEW(ag_spnego);
    *spnego = (ag_spnego){options, rules};
    return spnego;
}

void ag_spnego_free(ag_spnego *spnego)
{
    if (spnego)
        ag_name_rules_free(spnego->rules);
    free(spnego);
}

static void name_user(const ag_spnego *spnego, gss_name_t client, ag_arena *arena, ag_caller *caller)
{
    gss_buffer_desc text = {0};
    gss_display_name(&(OM_uint32){0}, client, &text, NULL);
    ag_str principal = {text.value, text.length};
    caller->user = ag_name_rules_apply(spnego->rules, principal, arena);
    if (!caller->user.ptr)
        caller->problem = ag_arena_printf(arena, "No name rule makes a user of the principal %.*s.", AG_FMT(principal));
    gss_release_buffer(&(OM_uint32){0}, &text);
}

/* A client that asks for mutual authentication checks the server by this. */
static void add_proof(ag_auth_exchange *exchange, const gss_buffer_desc *proof)
{
    ag_arena *arena = &exchange->request->arena;
    ag_str encoded = ag_base64_encode((ag_str){proof->value, proof->length}, arena);
    ag_auth_add_header(exchange, "WWW-Authenticate", ag_arena_printf(arena, "Negotiate %s", encoded.ptr));
}

/* Kerberos needs one round. So no context outlives its request, and any replica can take the next. */
static int64_t accept_ticket(const ag_spnego *spnego, gss_cred_id_t credential, ag_auth_exchange *exchange)
{
    ag_arena *arena = &exchange->request->arena;
    ag_caller *caller = &exchange->request->caller;
    ag_str ticket = ag_base64_decode(exchange->ticket, arena);
    gss_ctx_id_t context = GSS_C_NO_CONTEXT;
    gss_name_t client = GSS_C_NO_NAME;
    gss_buffer_desc proof = {0};
    OM_uint32 flags = 0, seconds = 0, ignored;
    gss_status status = {GSS_S_DEFECTIVE_TOKEN};
    if (ticket.len)
        status.major = gss_accept_sec_context(&status.minor, &context, credential,
                                              &(gss_buffer_desc){ticket.len, (void *)ticket.ptr},
                                              GSS_C_NO_CHANNEL_BINDINGS, &client, NULL, &proof, &flags, &seconds, NULL);
    if (GSS_ERROR(status.major))
        caller->problem = ag_arena_printf(arena, "The Kerberos ticket is refused: %s.", describe(status, arena));
    else if (status.major || flags & GSS_C_ANON_FLAG)
        caller->problem = AG_STR("The client has sent no Kerberos ticket that names a user.");
    else
        name_user(spnego, client, arena, caller);
    if (caller->user.ptr && proof.length)
        add_proof(exchange, &proof);
    gss_release_buffer(&ignored, &proof);
    gss_release_name(&ignored, &client);
    gss_delete_sec_context(&ignored, &context, GSS_C_NO_BUFFER);
    return caller->user.ptr ? (int64_t)seconds * 1000 : 0;
}

int64_t ag_spnego_accept(const ag_spnego *spnego, ag_auth_exchange *exchange)
{
    ag_request *request = exchange->request;
    gss_cred_id_t credential = GSS_C_NO_CREDENTIAL;
    gss_status status = acquire(spnego->options, true, &credential);
    int64_t lifetime = status.major ? 0 : accept_ticket(spnego, credential, exchange);
    if (status.major) {
        ag_log_message(AG_ERROR, "cannot use %s: %s", spnego->options->keytab, describe(status, &request->arena));
        request->caller.problem = AG_STR("The server cannot use its keytab; its log says why.");
    }
    gss_release_cred(&(OM_uint32){0}, &credential);
    return lifetime;
}
