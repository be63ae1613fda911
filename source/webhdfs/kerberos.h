/* Who we are to HDFS. Tickets are got on the caller's thread, so a slow KDC holds up no other storage. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The user's name under simple authentication. NULL if there is none. */
const char *ag_hdfs_user(ag_arena *arena);

/* Has the process get and renew its own tickets. Without a principal's name, the keytab's first is taken. Call it
 * before any thread starts, with texts that last. */
void ag_hdfs_use_keytab(const char *path, const char *name);

/* Fails if that keytab cannot be read. It is asked only when a cluster is first used: a cluster's users share the
 * server's settings, and need no keytab for other logs. */
bool ag_hdfs_check_keytab(ag_error *err);

/* Logs in, and gives the principal's name. NULL on failure. */
const char *ag_kerberos_principal(ag_arena *arena, ag_error *err);

/* The SPNEGO token for one request to a URL, in base64. NULL on failure. */
const char *ag_kerberos_token(ag_str url, ag_arena *arena, ag_error *err);
