#include "source/s3/sigv4.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <time.h>
#include <unistd.h>

enum { DIGEST_SIZE = 32, DAY_LENGTH = 8 };

typedef struct {
    unsigned char bytes[DIGEST_SIZE];
} digest;

static void to_hex(char out[AG_SHA256_HEX_SIZE], const digest *hash)
{
    static const char digits[] = "0123456789abcdef";
    for (int i = 0; i < DIGEST_SIZE; i++) {
        *out++ = digits[hash->bytes[i] >> 4];
        *out++ = digits[hash->bytes[i] & 15];
    }
    *out = '\0';
}

void ag_sha256_hex(char out[AG_SHA256_HEX_SIZE], ag_str bytes)
{
    digest hash;
    int is_hashed = EVP_Digest(bytes.ptr, bytes.len, hash.bytes, NULL, EVP_sha256(), NULL);
    AG_ASSERT(is_hashed);
    to_hex(out, &hash);
}

bool ag_sha256_hex_of_file(char out[AG_SHA256_HEX_SIZE], int fd, int64_t offset, int64_t size)
{
    char chunk[64 << 10];
    digest hash = {0};
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool is_hashed = context && EVP_DigestInit(context, EVP_sha256());
    for (int64_t end = offset + size; is_hashed && offset < end;) {
        ssize_t got = pread(fd, chunk, (size_t)AG_MIN(end - offset, (int64_t)sizeof chunk), offset);
        is_hashed = got > 0 && EVP_DigestUpdate(context, chunk, (size_t)got);
        offset += got;
    }
    is_hashed = is_hashed && EVP_DigestFinal(context, hash.bytes, NULL);
    EVP_MD_CTX_free(context);
    to_hex(out, &hash);
    return is_hashed;
}

void ag_amz_date_format(char out[AG_AMZ_DATE_SIZE], int64_t time)
{
    struct tm fields;
    gmtime_r(&(time_t){time / 1000}, &fields);
    strftime(out, AG_AMZ_DATE_SIZE, "%Y%m%dT%H%M%SZ", &fields);
}

static digest hmac(const void *key, size_t key_size, ag_str text)
{
    digest out;
    bool is_made = HMAC(EVP_sha256(), key, (int)key_size, (const unsigned char *)text.ptr, text.len, out.bytes, NULL);
    AG_ASSERT(is_made);
    return out;
}

/* The key is the secret, hashed with each part of the scope in turn. */
static digest sign(const char *secret, ag_str scope, ag_str text)
{
    ag_str part;
    char *first_key = ag_format("AWS4%s", secret);
    ag_str_split(&scope, '/', &part);
    digest key = hmac(first_key, strlen(first_key), part);
    free(first_key);
    while (ag_str_split(&scope, '/', &part))
        key = hmac(key.bytes, DIGEST_SIZE, part);
    return hmac(key.bytes, DIGEST_SIZE, text);
}

char *ag_sigv4_authorization(const ag_signable *request, const char *key_id, const char *secret)
{
    ag_buf names = {0}, text = {0};
    ag_buf_printf(&text, "%s\n%.*s\n%.*s\n", request->method, AG_FMT(request->path), AG_FMT(request->query));
    for (size_t i = 0; i < request->header_count; i++) {
        ag_buf_printf(&text, "%s:%s\n", request->headers[i].name, request->headers[i].value);
        ag_buf_printf(&names, "%s%s", i ? ";" : "", request->headers[i].name);
    }
    ag_buf_printf(&text, "\n%.*s\n%s", AG_FMT(ag_buf_str(&names)), request->payload_hash);
    char hex[AG_SHA256_HEX_SIZE];
    ag_sha256_hex(hex, ag_buf_str(&text));

    char *scope = ag_format("%.*s/%s/%s/aws4_request", DAY_LENGTH, request->date, request->region, request->service);
    text.len = 0;
    ag_buf_printf(&text, "AWS4-HMAC-SHA256\n%s\n%s\n%s", request->date, scope, hex);
    digest signature = sign(secret, ag_str_of(scope), ag_buf_str(&text));
    to_hex(hex, &signature);
    char *value = ag_format("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%.*s, Signature=%s", key_id, scope,
                            AG_FMT(ag_buf_str(&names)), hex);
    free(scope);
    ag_buf_free(&names);
    ag_buf_free(&text);
    return value;
}
