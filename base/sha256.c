#include "base/sha256.h"

#include <pthread.h>

#include <openssl/evp.h>

static OSSL_LIB_CTX *context;
static EVP_MD *digest;

/* A context of our own reads no configuration. The machine's may leave OpenSSL without any algorithm, as when it asks
 * for a FIPS module that is not installed. So from here on, only a lack of memory can make a call fail. */
static void fetch_digest(void)
{
    context = OSSL_LIB_CTX_new();
    AG_ASSERT(context && (digest = EVP_MD_fetch(context, "SHA256", NULL)));
}

static const EVP_MD *sha256(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fetch_digest);
    return digest;
}

ag_sha256 ag_sha256_of(ag_str bytes)
{
    ag_sha256 hash;
    AG_ASSERT(EVP_Digest(bytes.ptr, bytes.len, hash.bytes, NULL, sha256(), NULL));
    return hash;
}

ag_sha256 ag_hmac_sha256(ag_str key, ag_str bytes)
{
    ag_sha256 hash;
    const char *name = EVP_MD_get0_name(sha256());
    AG_ASSERT(EVP_Q_mac(context, "HMAC", NULL, name, NULL, key.ptr, key.len, (const unsigned char *)bytes.ptr,
                        bytes.len, hash.bytes, sizeof hash.bytes, NULL));
    return hash;
}

ag_sha256_hex ag_sha256_in_hex(ag_sha256 hash)
{
    static const char digits[] = "0123456789abcdef";
    ag_sha256_hex hex = {0};
    for (size_t i = 0; i < AG_SHA256_SIZE; i++) {
        hex.text[2 * i] = digits[hash.bytes[i] >> 4];
        hex.text[2 * i + 1] = digits[hash.bytes[i] & 15];
    }
    return hex;
}

ag_sha256_base64 ag_sha256_in_base64(ag_sha256 hash)
{
    ag_sha256_base64 encoded;
    EVP_EncodeBlock((unsigned char *)encoded.text, hash.bytes, AG_SHA256_SIZE);
    return encoded;
}

ag_hasher *ag_hasher_new(void)
{
    EVP_MD_CTX *hasher = EVP_MD_CTX_new();
    AG_ASSERT(hasher && EVP_DigestInit_ex(hasher, sha256(), NULL));
    return hasher;
}

void ag_hasher_add(ag_hasher *hasher, ag_str bytes)
{
    AG_ASSERT(EVP_DigestUpdate(hasher, bytes.ptr, bytes.len));
}

ag_sha256 ag_hasher_end(ag_hasher *hasher)
{
    ag_sha256 hash;
    AG_ASSERT(EVP_DigestFinal_ex(hasher, hash.bytes, NULL));
    return hash;
}

void ag_hasher_free(ag_hasher *hasher)
{
    EVP_MD_CTX_free(hasher);
}
