/* The options of a server for TLS, identity and access, and Spark's settings for the same. */
#pragma once

#include "cli/options/filters.h"
#include "server/core/caller.h"
#include "server/http/options.h"

/* The options as they were given. */
typedef struct {
    ag_policy policy;
    ag_identity_options identity;
    ag_header_options headers;
    ag_words hosts, proxies;
    ag_filter_options filters;
    const char *groups_mapping;

    ag_tls_options tls;
    const char *tls_password_file, *tls_port;
    struct {
        bool is_enabled, needs_client_auth;
        const char *key_store, *key_store_password, *key_password, *port;
        const char *cert_chain, *private_key, *private_key_password;
        const char *trust_store, *trust_store_password;
    } spark_ssl;
} ag_security_options;

extern const ag_option ag_security_option_rows[];

/* Fills in the server's options and its policy. It fails wherever a protection is asked for that it cannot give. */
bool ag_security_options_resolve(const ag_security_options *given, ag_arena *arena, ag_http_options *http,
                                 ag_policy *policy, ag_error *err);
