#include "server/http/network.h"

#include <arpa/inet.h>
#include <ctype.h>

bool ag_network_parse(ag_str text, ag_network *network)
{
    char host[INET6_ADDRSTRLEN] = "";
    ag_str address;
    if (!ag_str_split(&text, '/', &address) || address.len >= sizeof host || memchr(address.ptr, 0, address.len))
        return false;
    memcpy(host, address.ptr, address.len);
    *network = (ag_network){{[10] = 0xFF, [11] = 0xFF}};
    bool is_v4 = inet_pton(AF_INET, host, network->bytes + 12) == 1;
    if (!is_v4 && inet_pton(AF_INET6, host, network->bytes) != 1)
        return false;
    int64_t width = is_v4 ? 32 : 128, bits = width;
    if (text.ptr && !(text.len && isdigit((unsigned char)*text.ptr) && ag_str_to_i64(text, &bits) && bits <= width))
        return false;
    network->bits = (int)(128 - width + bits);
    return true;
}

bool ag_network_contains(const ag_network *network, const ag_network *address)
{
    size_t whole = (size_t)network->bits / 8;
    int rest = network->bits % 8;
    return !memcmp(network->bytes, address->bytes, whole) &&
           (!rest || !((network->bytes[whole] ^ address->bytes[whole]) >> (8 - rest)));
}
