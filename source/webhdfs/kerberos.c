#include "source/webhdfs/kerberos.h"

#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <pthread.h>
#include <pwd.h>
#include <unistd.h>

#include "base/base64.h"
#include "base/url.h"
#include "source/core/settings.h"

static gss_OID_desc spnego[] = {{6, "\x2b\x06\x01\x05\x05\x02"}};
static const char *keytab, *principal;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Threads that need a ticket together get one between them. */

const char *ag_hdfs_user(ag_arena *arena)
{
    const char *name = ag_getenv("HADOOP_USER_NAME");
    struct passwd entry, *found = NULL;
    char texts[4096];
    if (!name && !getpwuid_r(getuid(), &entry, texts, sizeof texts, &found) && found)
        name = found->pw_name;
    return ag_arena_str(arena, ag_str_of(name)).ptr;
}

void ag_hdfs_use_keytab(const char *path, const char *name)
{
    keytab = path;
    principal = name;
}

bool ag_hdfs_check_keytab(ag_error *err)
{
    if (!keytab || !access(keytab, R_OK))
        return true;
    ag_fail_errno(err, "cannot read the keytab %s", keytab);
    err->code = AG_IO;
    return false;
}

static bool succeeded(OM_uint32 major, OM_uint32 minor, ag_error *err)
{
    if (!GSS_ERROR(major))
        return true;
    OM_uint32 ignored, more = 0;
    gss_buffer_desc text = GSS_C_EMPTY_BUFFER;
    gss_display_status(&ignored, minor ? minor : major, minor ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &more,
                       &text);
    ag_fail(err, AG_IO, "%.*s", AG_FMT(((ag_str){text.value, text.length})));
    gss_release_buffer(&ignored, &text);
    return false;
}

static bool import_name(const char *text, gss_OID type, gss_name_t *name, ag_error *err)
{
    OM_uint32 minor, major = gss_import_name(&minor, &(gss_buffer_desc){strlen(text), (void *)text}, type, name);
    return succeeded(major, minor, err);
}

/* With a keytab, the user's own tickets are neither used nor replaced. */
static bool log_in(gss_OID mechanism, gss_cred_id_t *credential, ag_error *err)
{
    gss_key_value_element_desc places[] = {{"client_keytab", keytab}, {"ccache", "MEMORY:afterglow"}};
    gss_key_value_set_desc store = {AG_COUNT(places), places};
    gss_name_t name = GSS_C_NO_NAME;
    if (principal && !import_name(principal, GSS_KRB5_NT_PRINCIPAL_NAME, &name, err))
        return false;
    OM_uint32 minor,
        major = gss_acquire_cred_from(&minor, name, GSS_C_INDEFINITE, &(gss_OID_set_desc){1, mechanism}, GSS_C_INITIATE,
                                      keytab ? &store : GSS_C_NO_CRED_STORE, credential, NULL, NULL);
    bool is_in = succeeded(major, minor, err);
    gss_release_name(&minor, &name);
    return is_in || (keytab && ag_fail(err, AG_IO, "the keytab %s does not log %s in: %s", keytab,
                                       AG_EITHER(principal, "its first principal"), err->message));
}

const char *ag_kerberos_principal(ag_arena *arena, ag_error *err)
{
    gss_cred_id_t credential = GSS_C_NO_CREDENTIAL;
    gss_name_t name = GSS_C_NO_NAME;
    gss_buffer_desc text = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor;
    pthread_mutex_lock(&lock);
    if (log_in((gss_OID)gss_mech_krb5, &credential, err)) {
        OM_uint32 major = gss_inquire_cred(&minor, credential, &name, NULL, NULL, NULL);
        major = GSS_ERROR(major) ? major : gss_display_name(&minor, name, &text, NULL);
        succeeded(major, minor, err);
    }
    pthread_mutex_unlock(&lock);
    const char *found = ag_arena_str(arena, (ag_str){text.value, text.length}).ptr;
    gss_release_buffer(&minor, &text);
    gss_release_name(&minor, &name);
    gss_release_cred(&minor, &credential);
    return found;
}

const char *ag_kerberos_token(ag_str url, ag_arena *arena, ag_error *err)
{
    const char *service = ag_arena_printf(arena, "HTTP@%.*s", AG_FMT(ag_url_host(ag_url_authority(url)))).ptr,
               *text = NULL;
    gss_cred_id_t credential = GSS_C_NO_CREDENTIAL;
    gss_name_t target = GSS_C_NO_NAME;
    gss_ctx_id_t context = GSS_C_NO_CONTEXT;
    gss_buffer_desc token = GSS_C_EMPTY_BUFFER;
    OM_uint32 minor;
    pthread_mutex_lock(&lock);
    if (log_in(spnego, &credential, err) && import_name(service, GSS_C_NT_HOSTBASED_SERVICE, &target, err)) {
        OM_uint32 major = gss_init_sec_context(&minor, credential, &context, target, spnego, GSS_C_MUTUAL_FLAG, 0,
                                               GSS_C_NO_CHANNEL_BINDINGS, GSS_C_NO_BUFFER, NULL, &token, NULL, NULL);
        if (succeeded(major, minor, err))
            text = ag_base64_encode((ag_str){token.value, token.length}, arena).ptr;
    }
    pthread_mutex_unlock(&lock);
    gss_release_buffer(&minor, &token);
    gss_delete_sec_context(&minor, &context, GSS_C_NO_BUFFER);
    gss_release_name(&minor, &target);
    gss_release_cred(&minor, &credential);
    return text;
}
