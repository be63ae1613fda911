/* The pool of connections. One thread drives every transfer, so they share connections, names and certificates, and
 * libcurl itself keeps the bound. */
#pragma once

#include <curl/curl.h>

#include "base/error.h"

enum { AG_DEFAULT_CONNECTIONS = 100 };

void ag_connections_set_max(int64_t max); /* Call it before the first transfer. */
int64_t ag_connections_max(void);
int64_t ag_connections_busy(void);

/* Both start the pool's thread if that is still to do. After a failure, the next call tries again. */
bool ag_connections_start(ag_error *err);
CURL *ag_transfer_new(ag_error *err);

/* Waits for its turn and for its end. Its callbacks run on the pool's thread. */
CURLcode ag_transfer_run(CURL *transfer);

/* Ends every transfer and pause, present or future. */
void ag_remote_interrupt(void);
bool ag_remote_is_interrupted(void);
void ag_remote_resume(void); /* This is for last requests, once all other callers have ended. */

void ag_connections_pause(int64_t millis);
