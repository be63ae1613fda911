#include "server/http/tls.h"

#include <openssl/ssl.h>

#include "base/arena.h"
#include "base/log.h"
#include "server/http/key_store.h"

#define DEFAULT_CIPHERS "ECDHE+AESGCM:ECDHE+CHACHA20" /* of TLS 1.2: those with forward secrecy and no CBC */

static bool use_store(SSL_CTX *context, const ag_key_store *store, const ag_tls_options *options, ag_error *err)
{
    X509 *own = sk_X509_value(store->certificates, 0);
    if (!own)
        return ag_fail(err, AG_IO, "%s has no certificate", options->certificate);
    if (!store->key)
        return ag_fail(err, AG_IO, "%s has no private key%s", options->key ? options->key : options->certificate,
                       options->key ? "" : ": name its file with --tls-key");
    if (!X509_check_private_key(own, store->key))
        return ag_fail(err, AG_IO, "the private key is not that of the first certificate in %s", options->certificate);
    bool is_used = SSL_CTX_use_certificate(context, own) && SSL_CTX_use_PrivateKey(context, store->key);
    for (int i = 1; is_used && i < sk_X509_num(store->certificates); i++)
        is_used = SSL_CTX_add1_chain_cert(context, sk_X509_value(store->certificates, i));
    if (X509_cmp_current_time(X509_get0_notAfter(own)) < 0)
        ag_log_message(AG_WARNING, "the certificate in %s has expired", options->certificate);
    return is_used || ag_fail_openssl(err, "cannot use", options->certificate);
}

static bool set_own_certificate(SSL_CTX *context, const ag_tls_options *options, ag_error *err)
{
    ag_key_store store = {.key_password = options->key_password};
    bool is_apart = options->key && strcmp(options->key, options->certificate) != 0;
    bool is_set = ag_key_store_read(&store, options->certificate, options->password, err) &&
                  (!is_apart || ag_key_store_read(&store, options->key, options->password, err)) &&
                  use_store(context, &store, options, err);
    ag_key_store_free(&store);
    return is_set;
}

static bool require_client_certificates(SSL_CTX *context, const ag_tls_options *options, ag_error *err)
{
    static const unsigned char session_label[] = "afterglow"; /* without one, resuming such a session fails */
    const char *path = options->client_authorities;
    ag_key_store store = {.is_for_trust = true};
    bool is_set = ag_key_store_read(&store, path, options->authorities_password, err) &&
                  (sk_X509_num(store.certificates) > 0 || ag_fail(err, AG_IO, "%s has no certificate", path));
    for (int i = 0; is_set && i < sk_X509_num(store.certificates); i++) {
        X509 *authority = sk_X509_value(store.certificates, i);
        is_set = (X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority) &&
                  SSL_CTX_add_client_CA(context, authority)) ||
                 ag_fail_openssl(err, "cannot use", path);
    }
    ag_key_store_free(&store);
    SSL_CTX_set_session_id_context(context, session_label, sizeof session_label);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN); /* as Java trusts */
    return is_set;
}

/* As in Spark, unknown names are passed over. A version of TLS that is left without a cipher is turned off. */
static bool restrict_ciphers(SSL_CTX *context, const char *names, ag_error *err)
{
    ag_arena arena = {0};
    const char *older = "", *newer = "";
    for (ag_str rest = ag_str_of(names), item; ag_str_split(&rest, ',', &item);) {
        const char *name = ag_arena_str(&arena, ag_str_trim(item)).ptr, *own = OPENSSL_cipher_name(name);
        const char **list = strcmp(own, name) ? &older : &newer; /* those of TLS 1.3 have no second name */
        if (strcmp(own, "(NONE)") != 0)
            *list = ag_arena_printf(&arena, "%s%s%s", *list, **list ? ":" : "", own).ptr;
    }
    bool has_older =
        *older && SSL_CTX_get_min_proto_version(context) < TLS1_3_VERSION && SSL_CTX_set_cipher_list(context, older);
    bool has_newer = *newer && SSL_CTX_set_ciphersuites(context, newer);
    ag_arena_free(&arena);
    if (!has_older)
        SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION);
    if (!has_newer)
        SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION);
    return has_older || has_newer || ag_fail(err, AG_BAD_REQUEST, "none of these TLS ciphers can be used: %s", names);
}

SSL_CTX *ag_tls_context(const ag_tls_options *options, ag_error *err)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context) {
        ag_fail_openssl(err, "cannot set up TLS for", options->certificate);
        return NULL;
    }
    bool is_newest_only = ag_str_is(ag_str_of(options->protocol), "TLSv1.3");
    SSL_CTX_set_min_proto_version(context, is_newest_only ? TLS1_3_VERSION : TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context, DEFAULT_CIPHERS);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF); /* tickets take no memory here */
    if (set_own_certificate(context, options, err) &&
        (!options->client_authorities || require_client_certificates(context, options, err)) &&
        (!options->ciphers || restrict_ciphers(context, options->ciphers, err)))
        return context;
    SSL_CTX_free(context);
    return NULL;
}
