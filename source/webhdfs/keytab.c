#include "source/webhdfs/keytab.h"

#include <unistd.h>

/* libcurl uses the default credentials of MIT Kerberos, which takes them from these variables. */
bool ag_hdfs_use_keytab(const char *path, ag_error *err)
{
    if (access(path, R_OK))
        return ag_fail_errno(err, "cannot read the keytab %s", path);
    setenv("KRB5_CLIENT_KTNAME", path, true);
    setenv("KRB5CCNAME", "MEMORY:afterglow", true); /* the user's own tickets are neither used nor replaced */
    return true;
}
