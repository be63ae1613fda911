/* Asks the services that issue temporary credentials: STS, metadata services and OAuth 2 token endpoints. */
#pragma once

#include "base/arena.h"
#include "source/core/client.h"

/* An access key with or without a session token, or a bearer token alone. With neither, requests go unsigned. */
typedef struct {
    const char *id, *secret, *token;
    const char *origin;  /* for messages: "the environment" */
    int64_t expires;     /* 0 means that no expiry is known. */
    const char *absence; /* If there are none, this may say why a metadata service gave none. */
} ag_credentials;

/* One search for credentials. */
typedef struct {
    const ag_client_request *defaults; /* The storage's proxy and authorities serve for its issuers too. */
    bool fails_fast;                   /* Each service is asked only once. */
    ag_arena *arena;                   /* It takes every text. */
} ag_credential_search;

typedef struct {
    const char *name, *value; /* One with no value is left out. */
} ag_field_text;

typedef struct {
    const char *origin; /* Messages call the service this. */
    const char *method, *url;
    ag_field_text headers[5];
    ag_str body;
    ag_str secret; /* Messages leave this out. */
    bool is_local; /* It is beside this machine, so no proxy leads to it, and it answers at once. */
    bool (*is_retryable)(void *context, const ag_client_response *response);
} ag_issuer_request;

typedef struct {
    int status;
    ag_str body;
} ag_issuer_answer;

/* True if an answer came, whatever its status. */
bool ag_issuer_send(const ag_credential_search *search, const ag_issuer_request *request, ag_issuer_answer *answer,
                    ag_error *err);

/* Asks for a bearer token, and words a refusal. Unless the service is local, its URL must be private. */
bool ag_issuer_get_token(const ag_credential_search *search, const ag_issuer_request *request, ag_credentials *found,
                         ag_error *err);

/* Reads the JSON of a token endpoint, and leaves the origin as it is. */
bool ag_token_parse(ag_str body, ag_arena *arena, ag_credentials *found);

#define AG_FORM_HEADER                                      \
    {                                                       \
        "Content-Type", "application/x-www-form-urlencoded" \
    }

/* Encodes fields for a form or a query: AG_FORM(arena, {"name", value}, ...) */
ag_str ag_form_encode(ag_arena *arena, const ag_field_text *fields);
#define AG_FORM(arena, ...) ag_form_encode(arena, (const ag_field_text[]){__VA_ARGS__, {0}})

/* It is to be read anew each time, because its issuer replaces it. */
bool ag_token_file_read(const char *path, ag_arena *arena, ag_str *token, ag_error *err);

/* "HTTP 403 AccessDenied: Access Denied", without what repeats one of the secrets. */
const char *ag_refusal_text(int status, ag_str code, ag_str message, const ag_str *secrets, size_t secret_count,
                            ag_arena *arena);
