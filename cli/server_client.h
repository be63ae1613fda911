/* Requests to a running afterglow, with the user's token. */
#pragma once

#include "base/arena.h"
#include "source/remote.h"

typedef struct {
    ag_str url;   /* It has no final slash. */
    ag_str token; /* It may be absent. */
} ag_server_client;

/* Takes the token from --token-file or the environment. The URL has passed ag_server_url_parse. */
bool ag_server_client_init(ag_server_client *client, ag_str url, ag_arena *arena, ag_error *err);

typedef struct {
    ag_str target;              /* "/path?query" */
    ag_str json;                /* If it is present, it is posted. */
    const char *const *headers; /* These are names and values in turn, up to a NULL name. A NULL value is left out. */
    ag_body_sink sink;
    const atomic_bool *is_cancelled; /* It may be NULL. */
} ag_server_call;

/* As ag_client_send. */
bool ag_server_send(const ag_server_client *client, const ag_server_call *call, ag_client_response *response,
                    ag_error *err);

/* Fails with the server's own words, unless the status is 200. */
bool ag_server_check_status(const ag_server_client *client, const ag_client_response *response, ag_error *err);
