/* The services that issue temporary keys. */
#pragma once

#include "source/s3/answers.h"
#include "source/s3/settings.h"

typedef struct {
    const ag_s3_settings *settings;
    bool fails_fast;
    ag_arena *arena;
} ag_key_request;

typedef struct {
    const char *token_file, *role, *session_name; /* The last two may be NULL. */
} ag_web_identity;

bool ag_keys_from_sts(const ag_key_request *wanted, const ag_web_identity *identity, ag_s3_keys *keys, ag_error *err);
bool ag_keys_from_container(const ag_key_request *wanted, const char *url, ag_s3_keys *keys, ag_error *err);
bool ag_keys_from_instance(const ag_key_request *wanted, ag_s3_keys *keys, ag_error *err);

/* Whether a container's token may go to this URL: it is https, or on loopback, or that of ECS's or EKS's agent. */
bool ag_is_container_url(const char *url);
