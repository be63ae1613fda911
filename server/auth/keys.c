#include "server/auth/keys.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include "base/base64.h"
#include "base/files.h"
#include "base/json_tree.h"

enum { MIN_SECRET = 32, MIN_RSA_BITS = 2048, MAX_FILE = 1 << 20 }; /* the first two are RFC 7518's */

bool ag_keys_add_secret(ag_keys *keys, ag_str secret, const char *origin, ag_error *err)
{
    if (secret.len < MIN_SECRET)
        return ag_fail(err, AG_BAD_REQUEST, "%s: a secret needs at least %d bytes", origin, MIN_SECRET);
    if (ag_str_find(secret, AG_STR("-----BEGIN ")) || ag_str_find(secret, AG_STR("\"kty\"")))
        return ag_fail(err, AG_BAD_REQUEST, "%s: this is a key, not a shared secret; give it to --jwt-keys", origin);
    AG_APPEND(&keys->arena, *keys, (ag_token_key){AG_KEY_SECRET, ag_arena_str(&keys->arena, secret)});
    return true;
}

static bool find_kind(const EVP_PKEY *key, ag_key_kind *kind)
{
    static const char *const curves[] = {
        [AG_KEY_P256] = "prime256v1", [AG_KEY_P384] = "secp384r1", [AG_KEY_P521] = "secp521r1"};
    char curve[32] = "";
    if (EVP_PKEY_is_a(key, "EC") && EVP_PKEY_get_group_name(key, curve, sizeof curve, NULL))
        for (*kind = AG_KEY_P256; *kind <= AG_KEY_P521; ++*kind)
            if (!strcmp(curve, curves[*kind]))
                return true;
    *kind = EVP_PKEY_is_a(key, "RSA") ? AG_KEY_RSA : AG_KEY_ED25519;
    return *kind == AG_KEY_RSA ? EVP_PKEY_get_bits(key) >= MIN_RSA_BITS : EVP_PKEY_is_a(key, "ED25519");
}

/* Takes the key, which may be NULL. */
static void add_if_usable(ag_keys *keys, EVP_PKEY *public_key, ag_str id, ag_str algorithm)
{
    ag_arena *arena = &keys->arena;
    ag_token_key key = {
        .public_key = public_key, .id = ag_arena_str(arena, id), .algorithm = ag_arena_str(arena, algorithm)};
    if (public_key && find_kind(public_key, &key.kind))
        AG_APPEND(arena, *keys, key);
    else
        EVP_PKEY_free(public_key);
}

static EVP_PKEY *key_of_block(const char *label, const unsigned char *der, long size)
{
    if (!strcmp(label, PEM_STRING_PUBLIC))
        return d2i_PUBKEY(NULL, &der, size);
    if (!strcmp(label, PEM_STRING_RSA_PUBLIC))
        return d2i_PublicKey(EVP_PKEY_RSA, NULL, &der, size);
    X509 *certificate = strcmp(label, PEM_STRING_X509) ? NULL : d2i_X509(NULL, &der, size);
    EVP_PKEY *key = certificate ? X509_get_pubkey(certificate) : NULL;
    X509_free(certificate);
    return key;
}

static void add_pem(ag_keys *keys, ag_str content)
{
    BIO *input = BIO_new_mem_buf(content.ptr, (int)content.len);
    char *label, *headers;
    unsigned char *der;
    for (long size; input && PEM_read_bio(input, &label, &headers, &der, &size);) {
        add_if_usable(keys, key_of_block(label, der, size), AG_NO_STR, AG_NO_STR);
        OPENSSL_free(label);
        OPENSSL_free(headers);
        OPENSSL_free(der);
    }
    BIO_free(input);
}

/* Takes the builder. */
static EVP_PKEY *build_key(const char *type, OSSL_PARAM_BLD *builder)
{
    OSSL_PARAM *params = OSSL_PARAM_BLD_to_param(builder);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    EVP_PKEY *key = NULL;
    if (params && context && EVP_PKEY_fromdata_init(context) > 0)
        EVP_PKEY_fromdata(context, &key, EVP_PKEY_PUBLIC_KEY, params);
    EVP_PKEY_CTX_free(context);
    OSSL_PARAM_free(params);
    OSSL_PARAM_BLD_free(builder);
    return key;
}

static EVP_PKEY *rsa_key(ag_str modulus, ag_str exponent)
{
    if (!modulus.len || !exponent.len)
        return NULL;
    BIGNUM *n = BN_bin2bn((const unsigned char *)modulus.ptr, (int)modulus.len, NULL);
    BIGNUM *e = BN_bin2bn((const unsigned char *)exponent.ptr, (int)exponent.len, NULL);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    AG_ASSERT(n && e && builder);
    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_N, n);
    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_E, e);
    EVP_PKEY *key = build_key("RSA", builder);
    BN_free(n);
    BN_free(e);
    return key;
}

static EVP_PKEY *curve_key(ag_str curve, ag_str x, ag_str y)
{
    if (!curve.len || !x.len || x.len != y.len)
        return NULL;
    ag_buf point = {0};
    ag_buf_add_char(&point, POINT_CONVERSION_UNCOMPRESSED);
    ag_buf_add_str(&point, x);
    ag_buf_add_str(&point, y);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    AG_ASSERT(builder);
    OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME, curve.ptr, 0);
    OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, point.data, point.len);
    EVP_PKEY *key = build_key("EC", builder);
    ag_buf_free(&point);
    return key;
}

static ag_str bytes_of(json_object *jwk, const char *name, ag_arena *arena)
{
    return ag_base64_decode(ag_json_member_text(jwk, name), arena);
}

static EVP_PKEY *key_of_jwk(json_object *jwk, ag_arena *arena)
{
    ag_str type = ag_json_member_text(jwk, "kty"), curve = ag_json_member_text(jwk, "crv"),
           x = bytes_of(jwk, "x", arena);
    if (ag_str_is(type, "RSA"))
        return rsa_key(bytes_of(jwk, "n", arena), bytes_of(jwk, "e", arena));
    if (ag_str_is(type, "EC"))
        return curve_key(curve, x, bytes_of(jwk, "y", arena));
    if (ag_str_is(type, "OKP") && ag_str_is(curve, "Ed25519") && x.len)
        return EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, NULL, (const unsigned char *)x.ptr, x.len);
    return NULL;
}

static void add_jwk(ag_keys *keys, json_object *jwk)
{
    if (ag_str_is(ag_str_or(ag_json_member_text(jwk, "use"), AG_STR("sig")), "sig"))
        add_if_usable(keys, key_of_jwk(jwk, &keys->arena), ag_json_member_text(jwk, "kid"),
                      ag_json_member_text(jwk, "alg"));
}

bool ag_keys_add_public(ag_keys *keys, ag_str content, const char *origin, ag_error *err)
{
    if (content.len > MAX_FILE)
        return ag_fail(err, AG_BAD_REQUEST, "%s: a file of keys may take 1 MiB", origin);
    if (ag_str_starts(content, "\xEF\xBB\xBF"))
        content = ag_str_from(content, 3);
    size_t before = keys->count;
    json_object *document = ag_json_parse_object(content), *set = json_object_object_get(document, "keys");
    if (json_object_is_type(set, json_type_array))
        for (size_t i = 0; i < json_object_array_length(set); i++)
            add_jwk(keys, json_object_array_get_idx(set, i));
    else if (document)
        add_jwk(keys, document);
    else
        add_pem(keys, content);
    json_object_put(document);
    ERR_clear_error();
    return keys->count > before ||
           ag_fail(err, AG_BAD_REQUEST,
                   "%s has no usable public key: expected PEM or a JSON Web Key Set, with RSA of at least %d bits, "
                   "P-256, P-384, P-521 or Ed25519",
                   origin, MIN_RSA_BITS);
}

static bool add_secret_line(ag_keys *keys, ag_str content, const char *origin, ag_error *err)
{
    content.len -= ag_str_ends(content, "\r\n") ? 2 : ag_str_ends(content, "\n");
    return ag_keys_add_secret(keys, content, origin, err);
}

static bool add_file(ag_keys *keys, const char *path, bool (*add)(ag_keys *, ag_str, const char *, ag_error *),
                     ag_error *err)
{
    ag_buf content = {0};
    bool is_added = ag_read_file(path, &content, err) && add(keys, ag_buf_str(&content), path, err);
    ag_buf_free(&content);
    return is_added;
}

bool ag_keys_add_secret_file(ag_keys *keys, const char *path, ag_error *err)
{
    return add_file(keys, path, add_secret_line, err);
}

bool ag_keys_add_public_file(ag_keys *keys, const char *path, ag_error *err)
{
    return add_file(keys, path, ag_keys_add_public, err);
}

void ag_keys_free(ag_keys *keys)
{
    AG_EACH (key, *keys)
        EVP_PKEY_free(key->public_key);
    ag_arena_free(&keys->arena);
    *keys = (ag_keys){0};
}
