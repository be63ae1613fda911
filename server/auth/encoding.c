#include "server/auth/encoding.h"

#include <openssl/evp.h>

ag_str ag_in_base64(ag_str bytes, ag_arena *arena)
{
    char *text = ag_arena_take(arena, (bytes.len + 2) / 3 * 4 + 1);
    return (ag_str){text, (size_t)EVP_EncodeBlock((unsigned char *)text, (const void *)bytes.ptr, (int)bytes.len)};
}

ag_str ag_in_base64url(ag_str bytes, ag_arena *arena)
{
    char *text = (char *)ag_in_base64(bytes, arena).ptr;
    text[strcspn(text, "=")] = '\0';
    for (char *c = text; (c = strpbrk(c, "+/"));)
        *c = *c == '+' ? '-' : '_';
    return ag_str_of(text);
}
