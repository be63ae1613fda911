#include "source/s3/sigv4.h"

#include <time.h>
#include <unistd.h>

enum { DAY_LENGTH = 8 };

bool ag_hash_payload(const ag_payload *payload, ag_sha256_hex *hex)
{
    if (payload->bytes) {
        *hex = ag_sha256_in_hex(ag_sha256_of((ag_str){payload->bytes, (size_t)payload->size}));
        return true;
    }
    char chunk[64 << 10];
    ag_hasher *hasher = ag_hasher_new();
    int64_t offset = payload->offset, end = offset + payload->size;
    while (offset < end) {
        ssize_t got = pread(payload->fd, chunk, (size_t)AG_MIN(end - offset, (int64_t)sizeof chunk), offset);
        if (got <= 0)
            break;
        ag_hasher_add(hasher, (ag_str){chunk, (size_t)got});
        offset += got;
    }
    *hex = ag_sha256_in_hex(ag_hasher_end(hasher));
    ag_hasher_free(hasher);
    return offset == end;
}

void ag_amz_date_format(char out[AG_AMZ_DATE_SIZE], int64_t time)
{
    struct tm fields;
    gmtime_r(&(time_t){time / 1000}, &fields);
    strftime(out, AG_AMZ_DATE_SIZE, "%Y%m%dT%H%M%SZ", &fields);
}

/* The key is the secret, hashed with each part of the scope in turn. */
static ag_sha256 sign(const char *secret, ag_str scope, ag_str text)
{
    ag_str part;
    char *first_key = ag_format("AWS4%s", secret);
    ag_str_split(&scope, '/', &part);
    ag_sha256 key = ag_hmac_sha256(ag_str_of(first_key), part);
    free(first_key);
    while (ag_str_split(&scope, '/', &part))
        key = ag_hmac_sha256((ag_str){(const char *)key.bytes, AG_SHA256_SIZE}, part);
    return ag_hmac_sha256((ag_str){(const char *)key.bytes, AG_SHA256_SIZE}, text);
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
    ag_sha256_hex hash = ag_sha256_in_hex(ag_sha256_of(ag_buf_str(&text)));

    char *scope = ag_format("%.*s/%s/%s/aws4_request", DAY_LENGTH, request->date, request->region, request->service);
    text.len = 0;
    ag_buf_printf(&text, "AWS4-HMAC-SHA256\n%s\n%s\n%s", request->date, scope, hash.text);
    ag_sha256_hex signature = ag_sha256_in_hex(sign(secret, ag_str_of(scope), ag_buf_str(&text)));
    char *value = ag_format("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%.*s, Signature=%s", key_id, scope,
                            AG_FMT(ag_buf_str(&names)), signature.text);
    free(scope);
    ag_buf_free(&names);
    ag_buf_free(&text);
    return value;
}
