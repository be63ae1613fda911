/* Logging in to Kerberos from a keytab. */
#pragma once

#include "base/error.h"

/* Has the process get and renew its own tickets, as the keytab's first principal. Call it before any thread starts. */
bool ag_hdfs_use_keytab(const char *path, ag_error *err);
