/* What a client can send before it is known: tokens, their keys' files, addresses, and a change's JSON body. */
#include <openssl/hmac.h>

#include "base/base64.h"
#include "server/auth/network.h"
#include "server/auth/token.h"
#include "server/core/body.h"
#include "tests/fuzz/support.h"

#define SECRET "thirty-two bytes, and a few more."

static const ag_token_rules rules = {"issuer", "audience", "sub", "realm.roles"};

static void add_base64url(ag_buf *out, ag_str bytes)
{
    char *text = ag_buf_reserve(out, bytes.len / 3 * 4 + 5);
    int length = EVP_EncodeBlock((unsigned char *)text, (const unsigned char *)bytes.ptr, (int)bytes.len);
    for (int i = 0; i < length && text[i] != '='; i++, out->len++)
        if (text[i] == '+' || text[i] == '/')
            text[i] = text[i] == '+' ? '-' : '_';
}

/* Signs it, so that the fuzzer gets as far as the claims. */
static void verify_signed(ag_str header, ag_str claims, const ag_keys *keys, ag_arena *arena)
{
    ag_buf token = {0};
    add_base64url(&token, header);
    AG_ASSERT(ag_str_eq(ag_base64url_decode(ag_buf_str(&token), arena), header));
    ag_buf_add_char(&token, '.');
    add_base64url(&token, claims);
    unsigned char mac[EVP_MAX_MD_SIZE];
    unsigned size;
    HMAC(EVP_sha512(), SECRET, strlen(SECRET), (const unsigned char *)token.data, token.len, mac, &size);
    ag_buf_add_char(&token, '.');
    add_base64url(&token, (ag_str){(const char *)mac, size}); /* as long as a signature of ES256 or EdDSA */
    ag_caller caller = {0};
    const char *problem = ag_token_verify(ag_buf_str(&token), keys, &rules, 0, arena, &caller);
    AG_ASSERT(problem ? !caller.user.ptr : caller.user.len > 0);
    ag_buf_free(&token);
}

void fuzz(ag_str input, ag_arena *arena)
{
    ag_error err;
    ag_network network;
    AG_ASSERT(!ag_network_parse(input, &network) || ag_network_contains(&network, &network));
    ag_base64_decode(input, arena);
    if (input.len)
        ag_json_body_parse(input, arena, &(ag_str_map){0}, &err);

    ag_keys keys = {0};
    ag_keys_add_secret(&keys, AG_STR(SECRET), "secret", &err);
    ag_token_verify(input, &keys, &rules, 0, arena, &(ag_caller){0});
    ag_str header = fuzz_take_line(&input, arena), claims = fuzz_take_line(&input, arena);
    if (input.len)
        ag_keys_add_public(&keys, input, "keys", &err);
    verify_signed(header, claims, &keys, arena);
    ag_keys_free(&keys);
}
