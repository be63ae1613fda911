/* JKS is big-endian: FEEDFEED, version 2 and a count, in four bytes each. A trusted certificate then has the tag 2 in
 * four bytes, an alias, a date in eight bytes, a type, and its DER. Texts have a length of two bytes, and DER of four.
 */
#include "source/webhdfs/trust_store.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "base/files.h"
#include "source/core/settings.h"

enum { JKS_HEADER = 8, JKS_TRUSTED = 2, JKS_DATE = 8 };

static size_t take_number(ag_str *rest, size_t width)
{
    size_t number = 0;
    for (size_t i = 0; i < width && i < rest->len; i++)
        number = number << 8 | (unsigned char)rest->ptr[i];
    *rest = ag_str_from(*rest, width);
    return number;
}

static ag_str take_sized(ag_str *rest, size_t width)
{
    size_t size = take_number(rest, width);
    ag_str taken = ag_str_head(*rest, size);
    *rest = ag_str_from(*rest, size);
    return taken;
}

static bool convert_jks(ag_str rest, BIO *pem)
{
    rest = ag_str_from(rest, JKS_HEADER);
    for (size_t left = take_number(&rest, 4); left; left--) {
        if (take_number(&rest, 4) != JKS_TRUSTED)
            return false;
        take_sized(&rest, 2);
        rest = ag_str_from(rest, JKS_DATE);
        take_sized(&rest, 2);
        ag_str der = take_sized(&rest, 4);
        if (!der.len || !PEM_write_bio(pem, PEM_STRING_X509, "", (const unsigned char *)der.ptr, (long)der.len))
            return false;
    }
    return true;
}

static bool convert_pkcs12(ag_str content, const char *password, BIO *pem)
{
    const unsigned char *bytes = (const unsigned char *)content.ptr;
    PKCS12 *store = d2i_PKCS12(NULL, &bytes, (long)content.len);
    STACK_OF(X509) *certificates = NULL;
    bool is_read = store && PKCS12_parse(store, password, NULL, NULL, &certificates);
    for (int i = 0; is_read && i < sk_X509_num(certificates); i++)
        is_read = PEM_write_bio_X509(pem, sk_X509_value(certificates, i));
    sk_X509_pop_free(certificates, X509_free);
    PKCS12_free(store);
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
    ag_str bytes = ag_buf_str(&content);
    bool is_converted =
        is_read && (ag_str_starts(bytes, "\xFE\xED\xFE\xED")
                        ? convert_jks(bytes, converted)
                        : convert_pkcs12(bytes, ag_hadoop_setting("ssl.client.truststore.password"), converted));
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
                   "the trust store %s must be JKS with only certificates, or PKCS #12 that "
                   "ssl.client.truststore.password opens; or else name a PEM file in SSL_CERT_FILE",
                   path);
}
