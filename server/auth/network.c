#include "server/auth/network.h"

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

bool ag_is_loopback(const ag_network *address)
{
    static const ag_network ranges[] = {
        {{[10] = 0xFF, 0xFF, 127}, 104}, /* 127.0.0.0/8 */
        {{[10] = 0xFF, 0xFF}, 128},      /* 0.0.0.0 */
        {{0}, 127},                      /* :: and ::1 */
    };
    for (size_t i = 0; i < AG_COUNT(ranges); i++)
        if (ag_network_contains(&ranges[i], address))
            return true;
    return false;
}

bool ag_socket_address(int socket, ag_network *address)
{
    union {
        struct sockaddr_in6 v6;
        struct sockaddr_in v4;
        struct sockaddr any;
    } place = {0};
    if (getsockname(socket, &place.any, &(socklen_t){sizeof place}))
        return false;
    *address = (ag_network){{[10] = 0xFF, [11] = 0xFF}, 128};
    if (place.any.sa_family == AF_INET6)
        memcpy(address->bytes, &place.v6.sin6_addr, sizeof place.v6.sin6_addr);
    else
        memcpy(address->bytes + 12, &place.v4.sin_addr, sizeof place.v4.sin_addr);
    return true;
}
