#include "source/webhdfs/keytab.h"

#include <unistd.h>

static ag_error failure;

/* libcurl uses the default credentials of MIT Kerberos, which takes them from these variables. */
void ag_hdfs_use_keytab(const char *path)
{
    if (access(path, R_OK)) {
        ag_fail_errno(&failure, "cannot read the keytab %s", path);
        return;
    }
    setenv("KRB5_CLIENT_KTNAME", path, true);
    setenv("KRB5CCNAME", "MEMORY:afterglow", true); /* The user's own tickets are neither used nor replaced. */
}

bool ag_hdfs_check_keytab(ag_error *err)
{
    return !failure.code || ag_fail(err, AG_IO, "%s", failure.message);
}
