/* Numbers are big-endian. A text has 2 bytes of length, and any other run of bytes has 4.
 *
 *   FEEDFEED, the version (1 or 2), the number of entries, the entries, and a SHA-1 of the password and all that
 *   an entry         its kind, its alias, 8 bytes of time, and then by its kind:
 *     1              an encrypted key, the length of its chain, and those certificates
 *     2              a trusted certificate
 *   a certificate    in version 2 its type, as a text; then its DER
 *
 * A password counts in UTF-16, big-endian. */
#include "source/core/jks.h"

#include <iconv.h>

#include <openssl/sha.h>

#include "base/arena.h"

#define MAGIC "\xFE\xED\xFE\xED"
#define DIGEST_SALT "Mighty Aphrodite"

enum { KEY_ENTRY = 1, TRUSTED_ENTRY = 2, HASH_SIZE = SHA_DIGEST_LENGTH };

typedef struct {
    ag_str rest;
    bool is_damaged;
    uint32_t version;
    STACK_OF(X509) * certificates;
} reader;

bool ag_is_jks(ag_str content)
{
    return ag_str_starts(content, MAGIC);
}

static ag_str take_bytes(reader *in, size_t count)
{
    ag_str bytes = ag_str_head(in->rest, count);
    in->is_damaged |= bytes.len < count;
    in->rest = ag_str_from(in->rest, count);
    return bytes;
}

static uint32_t take_number(reader *in, size_t size)
{
    ag_str bytes = take_bytes(in, size);
    uint32_t number = 0;
    for (size_t i = 0; i < bytes.len; i++)
        number = number << 8 | (unsigned char)bytes.ptr[i];
    return number;
}

static void take_certificate(reader *in, bool is_wanted)
{
    if (in->version > 1)
        take_bytes(in, take_number(in, 2));
    ag_str der = take_bytes(in, take_number(in, 4));
    X509 *certificate =
        is_wanted ? d2i_X509(NULL, &(const unsigned char *){(const void *)der.ptr}, (long)der.len) : NULL;
    in->is_damaged |= is_wanted && !certificate;
    if (certificate)
        sk_X509_push(in->certificates, certificate);
}

static ag_str in_utf16(const char *password, ag_arena *arena)
{
    size_t unread = strlen(password), room = 2 * unread;
    char *start = ag_arena_take(arena, room + 1), *end = start;
    iconv_t converter = iconv_open("UTF-16BE", "UTF-8");
    if ((intptr_t)converter != -1) {
        iconv(converter, &(char *){(char *)password}, &unread, &end, &room);
        iconv_close(converter);
    }
    return (ag_str){start, (size_t)(end - start)};
}

static ag_str hash(ag_str password, ag_str salt, ag_str bytes, ag_arena *arena)
{
    ag_buf text = {0};
    ag_buf_add_str(&text, password);
    ag_buf_add_str(&text, salt);
    ag_buf_add_str(&text, bytes);
    unsigned char *digest = ag_arena_take(arena, HASH_SIZE);
    SHA1((const unsigned char *)text.data, text.len, digest);
    ag_buf_free(&text);
    return (ag_str){(const char *)digest, HASH_SIZE};
}

/* It is a salt, the key in PKCS #8 XOR a chain of hashes that begins with the salt, and a hash of the plain key. */
static EVP_PKEY *decrypt(ag_str sealed, ag_str password, ag_arena *arena)
{
    if (sealed.len <= (size_t)2 * HASH_SIZE)
        return NULL;
    size_t size = sealed.len - (size_t)2 * HASH_SIZE;
    char *plain = ag_arena_take(arena, size);
    ag_str pad = ag_str_head(sealed, HASH_SIZE);
    for (size_t i = 0; i < size; i++) {
        if (i % HASH_SIZE == 0)
            pad = hash(password, pad, AG_NO_STR, arena);
        plain[i] = (char)(sealed.ptr[HASH_SIZE + i] ^ pad.ptr[i % HASH_SIZE]);
    }
    if (!ag_str_eq(hash(password, AG_NO_STR, (ag_str){plain, size}, arena), ag_str_from(sealed, HASH_SIZE + size)))
        return NULL;
    return d2i_AutoPrivateKey(NULL, &(const unsigned char *){(const void *)plain}, (long)size);
}

/* OpenSSL knows an EncryptedPrivateKeyInfo as an X509_SIG. */
static EVP_PKEY *read_key(ag_str der, ag_str password, ag_arena *arena)
{
    X509_SIG *info = d2i_X509_SIG(NULL, &(const unsigned char *){(const void *)der.ptr}, (long)der.len);
    const ASN1_OCTET_STRING *sealed;
    if (!info)
        return NULL;
    X509_SIG_get0(info, NULL, &sealed);
    EVP_PKEY *key = decrypt((ag_str){(const char *)ASN1_STRING_get0_data(sealed), (size_t)ASN1_STRING_length(sealed)},
                            password, arena);
    X509_SIG_free(info);
    return key;
}

/* Returns the first key, still encrypted, if there is one and it is wanted. */
static ag_str take_entries(reader *in, bool is_for_trust)
{
    ag_str key = AG_NO_STR;
    for (uint32_t left = take_number(in, 4); left && !in->is_damaged; left--) {
        uint32_t kind = take_number(in, 4);
        take_bytes(in, take_number(in, 2) + sizeof(int64_t));
        if (kind != KEY_ENTRY) {
            in->is_damaged |= kind != TRUSTED_ENTRY;
            take_certificate(in, is_for_trust);
            continue;
        }
        bool is_own = !key.ptr && !is_for_trust;
        ag_str encrypted = take_bytes(in, take_number(in, 4));
        key = is_own ? encrypted : key;
        for (uint32_t i = 0, length = take_number(in, 4); i < length && !in->is_damaged; i++)
            take_certificate(in, is_own || (is_for_trust && !i));
    }
    return key;
}

static bool parse(const ag_jks *file, STACK_OF(X509) * certificates, EVP_PKEY **key, ag_arena *arena, ag_error *err)
{
    reader in = {ag_str_from(file->content, strlen(MAGIC)), .certificates = certificates};
    in.version = take_number(&in, 4);
    ag_str encrypted = take_entries(&in, !key), body = ag_str_head(file->content, file->content.len - in.rest.len);
    ag_str digest = take_bytes(&in, HASH_SIZE);
    if (in.is_damaged || in.version < 1 || in.version > 2)
        return ag_fail(err, AG_IO, "%s is a damaged JKS store", file->path);
    /* As in Java, certificates can be read without the password. */
    if (*file->password && !ag_str_eq(digest, hash(in_utf16(file->password, arena), AG_STR(DIGEST_SALT), body, arena)))
        return ag_fail(err, AG_IO, "the password for %s is wrong or missing", file->path);
    if (!key || *key || !encrypted.ptr)
        return true;
    *key = read_key(encrypted, in_utf16(file->key_password, arena), arena);
    return *key || ag_fail(err, AG_IO, "the password for the key in %s is wrong or missing", file->path);
}

bool ag_jks_parse(const ag_jks *file, STACK_OF(X509) * certificates, EVP_PKEY **key, ag_error *err)
{
    ag_arena arena = {0};
    bool is_read = parse(file, certificates, key, &arena, err);
    ag_arena_free(&arena);
    return is_read;
}
