/* Amazon's services that issue temporary keys. */
#pragma once

#include "source/s3/settings.h"

typedef struct {
    const char *token_file, *role, *session_name; /* The last two may be NULL. */
} ag_web_identity;

bool ag_keys_from_web_identity(const ag_credential_search *search, const char *region, const ag_web_identity *identity,
                               ag_credentials *keys, ag_error *err);

/* Replaces the keys with those of a role that they may assume. */
bool ag_keys_assume_role(const ag_credential_search *search, const char *region, const ag_aws_role *role,
                         ag_credentials *keys, ag_error *err);

bool ag_keys_from_container(const ag_credential_search *search, const char *url, ag_credentials *keys, ag_error *err);

/* Unless it `is_expected`, this machine may have no such service, which is then not waited for. */
bool ag_keys_from_instance(const ag_credential_search *search, bool is_expected, ag_credentials *keys, ag_error *err);

/* Whether a container's token may go to this URL: it is https, or on loopback, or that of ECS's or EKS's agent. */
bool ag_is_container_url(const char *url);
