/* What the servers of one data directory must agree on about sessions: the secret that signs them, and which have been
 * signed out. It is the durable journal `sessions`. Any thread may call these, and may wait for the disk. */
#pragma once

#include "base/arena.h"
#include "base/sha256.h"

typedef struct ag_session_file ag_session_file;

/* While the file cannot be used, the secret is one of this process alone, and the log says so. */
ag_session_file *ag_session_file_open(const char *data_directory);
void ag_session_file_close(ag_session_file *file); /* accepts NULL */

/* These two are at most a second behind the file. */
ag_sha256 ag_session_file_secret(ag_session_file *file);
bool ag_session_file_has_ended(ag_session_file *file, ag_str session_id);

/* The session is remembered until it expires. */
void ag_session_file_end(ag_session_file *file, ag_str session_id, int64_t expiry);

/* 256 bits that nobody can guess. */
ag_sha256 ag_random_secret(void);
