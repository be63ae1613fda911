/* The event logs that a command is given. One that is named by its path gets a temporary store, and one on a server is
 * asked about there. */
#pragma once

#include "cli/answer.h"

#define AG_LOG_HELP \
    "A log is a file, a rolling directory, a zip, the URL of a run's page, or with --server ID[/ATTEMPT]."

typedef struct {
    const char *path;          /* as the user gave it */
    ag_api api;                /* It has no catalog if the log is on a server. */
    ag_server_client server;   /* Its URL is absent otherwise. */
    ag_str app_id, attempt_id; /* of the attempt that was named, or the newest; both are absent if it holds none */
    ag_arena arena;
} ag_single_log;

bool ag_single_log_is_remote(const ag_single_log *log); /* Whether its `path` names a run on a server. */

/* Opens `count` logs, of which the caller has set `path` and zeroed the rest. Call it once, before any thread starts,
 * and close each log whether or not it succeeds. Unless all are on one server, those on a server are downloaded. */
bool ag_single_logs_open(ag_single_log *logs, size_t count, ag_error *err);
void ag_single_log_close(ag_single_log *log);

/* Appends the target of a route of the log's application, such as "jobs?status=failed". False if it holds none. */
bool ag_single_log_target(const ag_single_log *log, const char *route, ag_buf *target, ag_error *err);

/* The same for a route as a user gives it, which may also begin with "applications" or the API's root. NULL if there
 * is no such route. */
const ag_route *ag_single_log_route(const ag_single_log *log, const char *given, ag_buf *target, ag_error *err);

/* These give the answer for a target: on standard output as it comes, in a buffer, or as a record in the arena. */
bool ag_single_log_print(const ag_single_log *log, ag_str target, ag_error *err);
bool ag_single_log_fetch(const ag_single_log *log, ag_str target, ag_buf *answer, ag_error *err);
bool ag_single_log_read(const ag_single_log *log, ag_str target, const ag_type *type, void *record, ag_arena *arena,
                        ag_error *err);
