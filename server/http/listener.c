#include "server/http/listener.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>

#include "base/str.h"

static int listen_at(const struct addrinfo *place, const char *address, int port, ag_error *err)
{
    const int on = 1, off = 0;
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd >= 0) {
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        /* Accepted sockets inherit it. Without it, the end of a reply waits 40 ms for an acknowledgement. */
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        if (place->ai_family == AF_INET6) /* so that :: means every address, whatever the system's default */
            setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
        if (!bind(fd, place->ai_addr, place->ai_addrlen) && !listen(fd, SOMAXCONN))
            return fd;
    }
    ag_fail_errno(err, "cannot listen on %s, port %d", address, port);
    if (fd >= 0)
        close(fd);
    return -1;
}

int ag_listen(const char *address, int port, ag_error *err)
{
    ag_str given = ag_str_of(address);
    bool is_bracketed = ag_str_starts(given, "[") && ag_str_ends(given, "]");
    char *host = is_bracketed ? ag_format("%.*s", (int)given.len - 2, address + 1) : ag_strdup(address);
    char service[16];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *places, hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    int failure = getaddrinfo(host, service, &hints, &places);
    free(host);
    if (failure) {
        ag_fail(err, AG_IO, "cannot listen on %s: %s", address, gai_strerror(failure));
        return -1;
    }
    int fd = -1;
    for (const struct addrinfo *place = places; place && fd < 0; place = place->ai_next)
        fd = listen_at(place, address, port, err);
    freeaddrinfo(places);
    return fd;
}

typedef struct {
    char host[NI_MAXHOST], port[NI_MAXSERV];
} socket_name;

static socket_name name_of(int socket)
{
    struct sockaddr_storage place = {0};
    socklen_t size = sizeof place;
    socket_name name = {0};
    if (!getsockname(socket, (struct sockaddr *)&place, &size))
        getnameinfo((struct sockaddr *)&place, size, name.host, sizeof name.host, name.port, sizeof name.port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    return name;
}

char *ag_listener_url(int socket, bool is_secure)
{
    socket_name name = name_of(socket);
    return ag_format(strchr(name.host, ':') ? "%s://[%s]:%s/" : "%s://%s:%s/", is_secure ? "https" : "http", name.host,
                     name.port);
}

int ag_listener_port(int socket)
{
    return (int)strtol(name_of(socket).port, NULL, 10);
}
