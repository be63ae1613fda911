/* What comes from Azure, HDFS and a shared store: listings, exceptions, bundles, and the paths of a split re-index. */
#include "catalog/cache/bundle.h"
#include "catalog/reindex/paths.h"
#include "source/azure/page.h"
#include "source/webhdfs/answers.h"
#include "tests/fuzz/support.h"

static bool begin_file(void *context, const char *name, ag_error *err)
{
    (void)context, (void)err;
    AG_ASSERT(*name && *name != '.' && !strchr(name, '/'));
    return true;
}

static bool add_bytes(void *copy, ag_str bytes, ag_error *err)
{
    (void)err;
    ag_buf_add_str(copy, bytes);
    return true;
}

static void unbundle(ag_str input)
{
    ag_buf copy = {0};
    ag_error err;
    ag_unbundler *unbundler =
        ag_unbundler_new("key", (int64_t)input.len, (ag_bundle_sink){begin_file, add_bytes, &copy});
    if (ag_unbundler_add(unbundler, ag_str_head(input, input.len / 2), &err) &&
        ag_unbundler_add(unbundler, ag_str_from(input, input.len / 2), &err))
        ag_unbundler_end(unbundler, &err);
    ag_unbundler_free(unbundler);
    ag_buf_free(&copy);
}

void fuzz(ag_str input, ag_arena *arena)
{
    ag_error err;
    ag_azure_page page;
    if (ag_azure_page_parse(input, arena, &page, &err))
        AG_EACH (blob, page)
            AG_ASSERT(blob->name && blob->size >= 0 && blob->modified >= 0);
    ag_hdfs_statuses statuses;
    if (ag_hdfs_statuses_parse(input, arena, &statuses, &err))
        AG_EACH (status, statuses)
            AG_ASSERT(!strchr(status->name, '/') && status->size >= 0);
    ag_hdfs_exception_parse(input, arena);
    ag_hdfs_token_parse(input, arena);
    ag_paths_parse(input, "paths", arena, &(ag_paths){0}, &err);
    unbundle(input);
}
