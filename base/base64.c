#include "base/base64.h"

#include <openssl/evp.h>

static int digit_value(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '-' ? 62 : c == '_' ? 63 : -1;
}

ag_str ag_base64url_decode(ag_str text, ag_arena *arena)
{
    if (!text.ptr)
        return AG_NO_STR;
    char *out = ag_arena_take(arena, text.len + 1);
    size_t length = 0;
    unsigned pending = 0, bits = 0;
    for (size_t i = 0; i < text.len; i++) {
        int value = digit_value(text.ptr[i]);
        if (value < 0)
            return AG_NO_STR;
        pending = pending << 6 | (unsigned)value;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            out[length++] = (char)(pending >> bits);
            pending &= (1U << bits) - 1;
        }
    }
    out[length] = '\0';
    return !pending && bits < 6 ? (ag_str){out, length} : AG_NO_STR;
}

ag_str ag_base64_decode(ag_str text, ag_arena *arena)
{
    while (ag_str_ends(text, "="))
        text.len--;
    text = ag_arena_str(arena, text);
    for (char *c = (char *)text.ptr; c && *c; c++)
        if (*c == '+' || *c == '/')
            *c = *c == '+' ? '-' : '_';
    return ag_base64url_decode(text, arena);
}

ag_str ag_base64_encode(ag_str bytes, ag_arena *arena)
{
    AG_ASSERT(bytes.len < INT32_MAX / 2);
    unsigned char *text = ag_arena_alloc(arena, (bytes.len + 2) / 3 * 4 + 1);
    int length = EVP_EncodeBlock(text, (const unsigned char *)bytes.ptr, (int)bytes.len);
    return (ag_str){(const char *)text, (size_t)length};
}

ag_str ag_base64url_encode(ag_str bytes, ag_arena *arena)
{
    char *text = (char *)ag_base64_encode(bytes, arena).ptr;
    text[strcspn(text, "=")] = '\0';
    for (char *at = text; (at = strpbrk(at, "+/"));)
        *at = *at == '+' ? '-' : '_';
    return ag_str_of(text);
}
