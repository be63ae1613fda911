#include "base/sha256.h"

#include <openssl/evp.h>

ag_sha256 ag_sha256_of(ag_str bytes)
{
    ag_sha256 hash;
    AG_ASSERT(EVP_Digest(bytes.ptr, bytes.len, hash.bytes, NULL, EVP_sha256(), NULL));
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

ag_hasher *ag_hasher_new(void)
{
    EVP_MD_CTX *hasher = EVP_MD_CTX_new();
    AG_ASSERT(hasher && EVP_DigestInit_ex(hasher, EVP_sha256(), NULL));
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
