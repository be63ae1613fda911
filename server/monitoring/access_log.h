/* A line for each request. A thread of its own writes them, so that a slow disk or pipe holds up no reply. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

#define AG_NO_ROUTE "none"

/* One request and what became of it. The metrics count these too. */
typedef struct {
    const char *method;
    const char *route; /* It is from a fixed set, and never a part of the request. */
    const char *address;
    ag_buf target, user;   /* These are filled in only if there is an access log. */
    int64_t began, micros; /* `began` is on the monotonic clock. */
    int status;            /* 0 if no reply was begun */
    int64_t bytes;         /* Counts the body as it was handed to the socket. */
    bool is_cut;           /* The connection closed before the reply had been sent. */
} ag_log_entry;

typedef struct ag_access_log ag_access_log;

/* Appends to the file; "-" is standard error. The path outlives it. NULL on failure. */
ag_access_log *ag_access_log_open(const char *path, ag_error *err);
void ag_access_log_close(ag_access_log *log); /* writes what is left; accepts NULL */

/* Call it after the file has been rotated. */
bool ag_access_log_reopen(ag_access_log *log, ag_error *err);

void ag_access_log_add(ag_access_log *log, const ag_log_entry *entry);
int64_t ag_access_log_lost(const ag_access_log *log); /* Counts lines that failed or were dropped. */
