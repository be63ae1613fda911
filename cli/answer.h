/* A route's answer for a command, from this process's own catalog or from a server. */
#pragma once

#include "cli/server_client.h"
#include "server/core/lifecycle.h"

typedef struct {
    ag_str media_type;
    bool is_refusal; /* The answer explains a status other than 200. */
    bool is_last;
} ag_answer_form;

/* Takes an answer part by part, and may change each. The last part may be empty. */
typedef struct {
    bool (*take)(void *context, const ag_answer_form *form, ag_buf *part, ag_error *err);
    void *context;
} ag_answer_sink;

/* It ends JSON with a line break, and keeps from a terminal whatever could steer it. */
extern const ag_answer_sink ag_standard_output;
ag_answer_sink ag_buffer_sink(ag_buf *buffer);

bool ag_ask(const ag_api *api, ag_str target, ag_answer_sink sink, ag_error *err);
bool ag_ask_server(const ag_server_client *server, ag_str target, ag_answer_sink sink, ag_error *err);

static inline bool ag_print_answer(const ag_api *api, ag_str target, ag_error *err)
{
    return ag_ask(api, target, ag_standard_output, err);
}
