#include "server/auth/token.h"

#include <math.h>

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/rsa.h>

#include "base/base64.h"
#include "base/sha256.h"

/* A fresh token must not be refused because its issuer's clock is ahead. Expiry gets no such grace. */
enum { CLOCK_SKEW_SECONDS = 60 };

static const char no_key[] = "The server has no key for the token's algorithm and key id.";
static const char wrong_signature[] = "The token's signature is wrong.";

typedef struct {
    const char *name;
    const EVP_MD *(*digest)(void);
    ag_key_kind key_kind;
    bool is_pss;
    size_t number_size; /* of each half of an ECDSA signature */
} algorithm;

static const algorithm algorithms[] = {
    {"HS256", EVP_sha256, AG_KEY_SECRET},
    {"HS384", EVP_sha384, AG_KEY_SECRET},
    {"HS512", EVP_sha512, AG_KEY_SECRET},
    {"RS256", EVP_sha256, AG_KEY_RSA},
    {"RS384", EVP_sha384, AG_KEY_RSA},
    {"RS512", EVP_sha512, AG_KEY_RSA},
    {"PS256", EVP_sha256, AG_KEY_RSA, .is_pss = true},
    {"PS384", EVP_sha384, AG_KEY_RSA, .is_pss = true},
    {"PS512", EVP_sha512, AG_KEY_RSA, .is_pss = true},
    {"ES256", EVP_sha256, AG_KEY_P256, .number_size = 32},
    {"ES384", EVP_sha384, AG_KEY_P384, .number_size = 48},
    {"ES512", EVP_sha512, AG_KEY_P521, .number_size = 66},
    {"EdDSA", NULL, AG_KEY_ED25519},
};

static const unsigned char *bytes_of(ag_str text)
{
    return (const unsigned char *)text.ptr;
}

static bool mac_matches(const algorithm *method, ag_str secret, ag_str text, ag_str signature)
{
    unsigned char mac[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    return HMAC(method->digest(), secret.ptr, (int)secret.len, bytes_of(text), text.len, mac, &size) &&
           size == signature.len && !CRYPTO_memcmp(mac, signature.ptr, size);
}

/* A token has the two numbers side by side, and OpenSSL wants them in DER. */
static ag_str as_der(ag_str signature, ag_arena *arena)
{
    int half = (int)signature.len / 2;
    ECDSA_SIG *pair = ECDSA_SIG_new();
    AG_ASSERT(pair && ECDSA_SIG_set0(pair, BN_bin2bn(bytes_of(signature), half, NULL),
                                     BN_bin2bn(bytes_of(signature) + half, half, NULL)));
    size_t size = (size_t)i2d_ECDSA_SIG(pair, NULL);
    unsigned char *der = ag_arena_take(arena, size), *end = der;
    i2d_ECDSA_SIG(pair, &end);
    ECDSA_SIG_free(pair);
    return (ag_str){(const char *)der, size};
}

static bool signature_matches(const algorithm *method, EVP_PKEY *key, ag_str text, ag_str signature, ag_arena *arena)
{
    if (method->number_size && signature.len != 2 * method->number_size)
        return false;
    if (method->number_size)
        signature = as_der(signature, arena);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *settings;
    bool is_ready =
        context && EVP_DigestVerifyInit(context, &settings, method->digest ? method->digest() : NULL, NULL, key) == 1;
    if (is_ready && method->is_pss)
        is_ready = EVP_PKEY_CTX_set_rsa_padding(settings, RSA_PKCS1_PSS_PADDING) > 0 &&
                   EVP_PKEY_CTX_set_rsa_pss_saltlen(settings, RSA_PSS_SALTLEN_DIGEST) > 0;
    bool matches =
        is_ready && EVP_DigestVerify(context, bytes_of(signature), signature.len, bytes_of(text), text.len) == 1;
    EVP_MD_CTX_free(context);
    ERR_clear_error();
    return matches;
}

static bool suits(const ag_token_key *key, const algorithm *method, ag_str key_id)
{
    return key->kind == method->key_kind && (!key->algorithm.ptr || ag_str_is(key->algorithm, method->name)) &&
           (!key->id.ptr || !key_id.ptr || ag_str_eq(key->id, key_id));
}

/* Keys come from the server's files or its provider alone: those that a header carries or points to are never looked
 * at. */
static const char *check_signature(json_object *header, ag_str text, ag_str signature, const ag_keys *keys,
                                   ag_arena *arena, const ag_token_key **signer)
{
    const algorithm *method = NULL;
    for (size_t i = 0; i < AG_COUNT(algorithms); i++)
        if (ag_str_is(ag_json_member_text(header, "alg"), algorithms[i].name))
            method = &algorithms[i];
    if (!method)
        return "The token's algorithm is not accepted.";
    if (json_object_object_get_ex(header, "crit", NULL))
        return "The token needs an extension that is not supported.";
    const char *problem = no_key;
    AG_EACH (key, *keys) {
        if (!suits(key, method, ag_json_member_text(header, "kid")))
            continue;
        *signer = key;
        if (key->kind == AG_KEY_SECRET ? mac_matches(method, key->secret, text, signature)
                                       : signature_matches(method, key->public_key, text, signature, arena))
            return NULL;
        problem = wrong_signature;
    }
    return problem;
}

/* Leaves *seconds alone if there is no such claim. */
static bool read_time(json_object *claims, const char *name, double *seconds)
{
    json_object *value;
    if (!json_object_object_get_ex(claims, name, &value))
        return true;
    *seconds = json_object_get_double(value);
    return (json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double)) &&
           isfinite(*seconds);
}

/* A claim may be one text or a list of them. */
static ag_str_list texts_of(json_object *claim, ag_arena *arena)
{
    ag_str_list texts = {0};
    bool is_list = json_object_is_type(claim, json_type_array);
    for (size_t i = 0; i < (is_list ? json_object_array_length(claim) : 1); i++) {
        ag_str text = ag_json_text_of(is_list ? json_object_array_get_idx(claim, i) : claim);
        if (text.len)
            AG_APPEND(arena, texts, ag_arena_str(arena, text));
    }
    return texts;
}

static const char *check_audience(json_object *claims, const ag_token_rules *rules, ag_arena *arena)
{
    ag_str_list audiences = texts_of(json_object_object_get(claims, "aud"), arena);
    if (!rules->audience) /* A token that the same issuer made for another service must not pass here. */
        return audiences.count && !rules->is_lenient ? "The token has an audience, and the server no --jwt-audience."
                                                     : NULL;
    AG_EACH (audience, audiences)
        if (ag_str_is(*audience, rules->audience))
            return NULL;
    return "The token is not meant for this server: its audience differs.";
}

static const char *check_claims(json_object *claims, const ag_token_key *signer, const ag_token_rules *rules,
                                int64_t now, ag_arena *arena)
{
    double seconds = (double)now / 1000, expiry = INFINITY, start = -INFINITY;
    if (!read_time(claims, "exp", &expiry) || !read_time(claims, "nbf", &start))
        return "The token's exp and nbf must be numbers.";
    if (isinf(expiry) && !signer->allows_no_expiry)
        return "The token has no exp claim, so it would never expire.";
    if (seconds >= expiry)
        return "The token has expired.";
    if (seconds + CLOCK_SKEW_SECONDS < start)
        return "The token is not valid yet.";
    if (rules->issuer && !ag_str_is(ag_json_member_text(claims, "iss"), rules->issuer))
        return "The token is from another issuer.";
    return check_audience(claims, rules, arena);
}

/* A whole name comes first, since claims are often named by URLs. */
static json_object *find_claim(json_object *claims, const char *name, ag_arena *arena)
{
    json_object *claim = json_object_object_get(claims, name);
    if (claim)
        return claim;
    for (ag_str rest = ag_str_of(name), step; claims && ag_str_split(&rest, '.', &step);)
        claims = json_object_object_get(claims, ag_arena_str(arena, step).ptr);
    return claims;
}

const char *ag_token_identify(json_object *claims, const ag_token_rules *rules, ag_arena *arena, ag_caller *caller)
{
    ag_str user = ag_str_or(ag_json_text_of(find_claim(claims, rules->user_claim, arena)), AG_STR(""));
    if (memchr(user.ptr, '\0', user.len) || (!user.len && !rules->is_lenient))
        return "The token names no user.";
    /* Some providers let users type in any address. A few of them give this flag as a text. */
    const char *is_verified = json_object_get_string(json_object_object_get(claims, "email_verified"));
    if (!strcmp(rules->user_claim, "email") && ag_str_is(ag_str_of(is_verified), "false"))
        return "The token's email address is not verified.";
    json_object *groups = find_claim(claims, rules->groups_claim, arena);
    caller->user = ag_arena_str(arena, user);
    caller->groups = texts_of(groups, arena);
    caller->has_own_groups = groups;
    return NULL;
}

json_object *ag_token_claims(ag_str token, const ag_keys *keys, const ag_token_rules *rules, int64_t now,
                             ag_arena *arena, const char **problem)
{
    const char *malformed = *problem = "The token is not a signed JSON Web Token.";
    ag_str rest = token, head, body;
    if (!ag_str_split(&rest, '.', &head) || !ag_str_split(&rest, '.', &body))
        return NULL;
    ag_str signed_text = ag_str_head(token, head.len + 1 + body.len), signature = ag_base64url_decode(rest, arena);
    json_object *header = signature.ptr ? ag_json_parse_object(ag_base64url_decode(head, arena)) : NULL;
    const ag_token_key *signer = NULL;
    *problem = header ? check_signature(header, signed_text, signature, keys, arena, &signer) : malformed;
    json_object_put(header);
    if (*problem)
        return NULL;
    json_object *claims = ag_json_parse_object(ag_base64url_decode(body, arena));
    *problem = claims ? check_claims(claims, signer, rules, now, arena) : malformed;
    if (!*problem)
        return claims;
    json_object_put(claims);
    return NULL;
}

const char *ag_token_verify(ag_str token, const ag_keys *keys, const ag_token_rules *rules, int64_t now,
                            ag_arena *arena, ag_caller *caller)
{
    const char *problem;
    json_object *claims = ag_token_claims(token, keys, rules, now, arena, &problem);
    if (claims)
        problem = ag_token_identify(claims, rules, arena, caller);
    json_object_put(claims);
    return problem;
}

bool ag_token_may_need_other_key(const char *problem)
{
    return problem == no_key || problem == wrong_signature;
}

ag_str ag_token_sign(json_object *claims, ag_str secret, ag_arena *arena)
{
    ag_str text = ag_arena_printf(arena, "%s.%s", ag_base64url_encode(AG_STR("{\"alg\":\"HS256\"}"), arena).ptr,
                                  ag_base64url_encode(ag_json_serialize(claims), arena).ptr);
    ag_sha256 mac = ag_hmac_sha256(secret, text);
    return ag_arena_printf(arena, "%s.%s", text.ptr,
                           ag_base64url_encode((ag_str){(const char *)mac.bytes, sizeof mac.bytes}, arena).ptr);
}
