#include "source/webhdfs/trust_store.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "base/files.h"
#include "source/core/jks.h"
#include "source/core/settings.h"

static bool convert(ag_str content, const char *path, BIO *pem)
{
    STACK_OF(X509) *certificates = sk_X509_new_null();
    bool is_read;
    if (ag_is_jks(content)) /* Its certificates need no password. */
        is_read = ag_jks_parse(&(ag_jks){content, path, "", ""}, certificates, NULL, &(ag_error){0});
    else {
        PKCS12 *store = d2i_PKCS12(NULL, &(const unsigned char *){(const void *)content.ptr}, (long)content.len);
        is_read = store &&
                  PKCS12_parse(store, ag_hadoop_setting("ssl.client.truststore.password"), NULL, NULL, &certificates);
        PKCS12_free(store);
    }
    for (int i = 0; is_read && i < sk_X509_num(certificates); i++)
        is_read = PEM_write_bio_X509(pem, sk_X509_value(certificates, i));
    sk_X509_pop_free(certificates, X509_free);
    return is_read;
}

bool ag_hadoop_trust_store_read(ag_arena *arena, ag_str *pem, ag_error *err)
{
    const char *path = ag_getenv("SSL_CERT_FILE") ? NULL : ag_hadoop_setting("ssl.client.truststore.location");
    if (!path)
        return true;
    ag_buf content = {0};
    BIO *converted = BIO_new(BIO_s_mem());
    bool is_read = ag_read_file(path, &content, err);
    bool is_converted = is_read && convert(ag_buf_str(&content), path, converted);
    char *text = NULL;
    size_t length = (size_t)BIO_get_mem_data(converted, &text);
    *pem = ag_arena_str(arena, (ag_str){text, length});
    BIO_free(converted);
    ERR_clear_error();
    ag_buf_free(&content);
    if (!is_read)
        return ag_fail(err, AG_IO, "ssl.client.truststore.location: %s", err->message);
    return (is_converted && length) ||
           ag_fail(err, AG_IO,
                   "the trust store %s must be JKS, or PKCS #12 that "
                   "ssl.client.truststore.password opens; or else name a PEM file in SSL_CERT_FILE",
                   path);
}
