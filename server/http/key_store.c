#include "server/http/key_store.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>

#include "base/files.h"
#include "source/core/jks.h"

bool ag_fail_openssl(ag_error *err, const char *what, const char *path)
{
    const char *reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    return ag_fail(err, AG_IO, "%s %s: %s", what, path, reason ? reason : "OpenSSL gives no reason");
}

static bool read_pem(ag_key_store *store, BIO *input, ag_str content, const char *path, const char *password,
                     ag_error *err)
{
    for (X509 *certificate; (certificate = PEM_read_bio_X509(input, NULL, NULL, (void *)password));)
        sk_X509_push(store->certificates, certificate);
    if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE)
        return ag_fail_openssl(err, "cannot read a certificate in", path);
    ERR_clear_error();
    if (store->key || !ag_str_find(content, AG_STR("PRIVATE KEY-----")))
        return true;
    BIO_reset(input);
    store->key = PEM_read_bio_PrivateKey(input, NULL, NULL, (void *)password);
    if (!store->key && ag_str_find(content, AG_STR("ENCRYPTED")))
        return ag_fail(err, AG_IO, "the password for %s is wrong or missing", path);
    return store->key || ag_fail_openssl(err, "cannot read the private key in", path);
}

static bool read_pkcs12(ag_key_store *store, BIO *input, const char *path, const char *password, ag_error *err)
{
    PKCS12 *archive = d2i_PKCS12_bio(input, NULL);
    if (!archive)
        return ag_fail(err, AG_IO, "%s is not PEM, PKCS #12 or JKS", path);
    OSSL_PROVIDER *legacy = OSSL_PROVIDER_try_load(NULL, "legacy", true); /* Java 8 encrypts with RC2 */
    ERR_clear_error();
    EVP_PKEY *key = NULL;
    X509 *own = NULL;
    bool is_read = PKCS12_parse(archive, password, &key, &own, &store->certificates);
    if (!is_read && ERR_GET_REASON(ERR_peek_last_error()) == PKCS12_R_MAC_VERIFY_FAILURE)
        ag_fail(err, AG_IO, "the password for %s is wrong or missing", path);
    else if (!is_read)
        ag_fail_openssl(err, "cannot read", path);
    if (own)
        sk_X509_unshift(store->certificates, own);
    if (store->key)
        EVP_PKEY_free(key);
    else
        store->key = key;
    if (legacy)
        OSSL_PROVIDER_unload(legacy);
    PKCS12_free(archive);
    return is_read;
}

static bool parse(ag_key_store *store, ag_str content, const char *path, const char *password, ag_error *err)
{
    if (ag_is_jks(content))
        return ag_jks_parse(&(ag_jks){content, path, password, store->key_password ? store->key_password : password},
                            store->certificates, store->is_for_trust ? NULL : &store->key, err);
    if (ag_str_starts(content, "\xCE\xCE\xCE\xCE"))
        return ag_fail(err, AG_IO,
                       "%s is in Java's format JCEKS. Convert it with: keytool -importkeystore -srckeystore %s "
                       "-srcstoretype JCEKS -destkeystore %s.p12 -deststoretype PKCS12",
                       path, path, path);
    BIO *input = BIO_new_mem_buf(content.ptr, (int)AG_MIN(content.len, (size_t)INT32_MAX));
    AG_ASSERT(input);
    bool is_read = ag_str_find(content, AG_STR("-----BEGIN ")) ? read_pem(store, input, content, path, password, err)
                                                               : read_pkcs12(store, input, path, password, err);
    BIO_free(input);
    return is_read;
}

bool ag_key_store_read(ag_key_store *store, const char *path, const char *password, ag_error *err)
{
    if (!store->certificates)
        store->certificates = sk_X509_new_null();
    ag_buf content = {0};
    ERR_clear_error();
    /* Given no password at all, OpenSSL would ask at the terminal. */
    bool is_read =
        ag_read_file(path, &content, err) && parse(store, ag_buf_str(&content), path, password ? password : "", err);
    ERR_clear_error();
    ag_buf_free(&content);
    return is_read;
}

void ag_key_store_free(ag_key_store *store)
{
    sk_X509_pop_free(store->certificates, X509_free);
    EVP_PKEY_free(store->key);
    *store = (ag_key_store){0};
}
