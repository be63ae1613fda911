/* Event logs that a command opens by their paths, with no server. Their stores are temporary. */
#pragma once

#include "server/core/lifecycle.h"

typedef struct {
    const char *path;
    ag_api api;
    ag_str app_id, attempt_id; /* of its newest attempt; both are absent if it holds none */
    ag_arena arena;
} ag_single_log;

/* Opens `count` logs, of which the caller has set `path` and zeroed the rest. Call it once, before any thread starts,
 * and close each log whether or not it succeeds. */
bool ag_single_logs_open(ag_single_log *logs, size_t count, ag_error *err);
void ag_single_log_close(ag_single_log *log);

/* Appends the target of a route of the log's application, such as "jobs?status=failed". False if it holds none. */
bool ag_single_log_target(const ag_single_log *log, const char *route, ag_buf *target, ag_error *err);

/* The same for a route as a user gives it, which may also begin with "applications" or the API's root. NULL if there
 * is no such route. */
const ag_route *ag_single_log_route(const ag_single_log *log, const char *given, ag_buf *target, ag_error *err);

/* Writes the answer to standard output as it comes. */
bool ag_print_answer(const ag_api *api, ag_str target, ag_error *err);
