/* Logging in to Kerberos from a keytab. */
#pragma once

#include "base/error.h"

/* Has the process get and renew its own tickets, as the keytab's first principal. Call it before any thread starts. */
void ag_hdfs_use_keytab(const char *path);

/* Fails if that keytab could not be read. It is asked only when a cluster is first used: a cluster's users share the
 * server's settings, and need no keytab for other logs. */
bool ag_hdfs_check_keytab(ag_error *err);
