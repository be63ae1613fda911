/* How the HTTP server is set up. Times are in milliseconds. */
#pragma once

#include "server/alerts/webhook.h"
#include "server/auth/hosts.h"
#include "server/auth/identity.h"
#include "server/http/tls.h"

enum { AG_MAX_BODY_BYTES = 64 << 10 };

/* The security headers that Spark has settings for. The last two may be NULL. */
typedef struct {
    bool forbids_sniffing;
    const char *xss_protection, *strict_transport, *framing_from;
} ag_header_options;

typedef struct {
    const char *address;
    int64_t port;
    int64_t tls_port;  /* unless it is -1, TLS is served there, and `port` only redirects */
    ag_str prefix;     /* from ag_prefix_configured */
    ag_str public_url; /* Links to pages begin with it. It may be absent. */

    int64_t client_timeout; /* for a client to send a whole request, or to take any more of its reply */
    int64_t stop_grace;
    int64_t max_clients, max_requests, max_streams, max_header_bytes, reply_cache_bytes;

    const char *access_log; /* NULL: none; "-": standard error */
    const char *version;
    ag_header_options headers;
    ag_host_options hosts;
    ag_identity_options identity;
    ag_tls_options tls;
    ag_webhooks webhooks;
} ag_http_options;
